/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_loss_simd.cc
 * \brief Vector kernel of the Poisson, Tweedie and Gamma metrics, built for each instruction set.
 */
#include "power_variance_loss_simd.h"

#include "../common/simd_batch.h"  // for Batch, ForEachBatch
#include "power_variance_loss.h"   // for FitsSinglePrecision and the losses

namespace xgboost::metric {
namespace simd = common::simd;
using simd::Batch;

template <simd::Isa kIsa, typename Loss>
LossSums LossSimd<kIsa, Loss>::Sum(Loss loss, float const* means, float const* labels,
                                   float const* weights, std::size_t size,
                                   simd::Leftovers* leftovers) {
  simd::WideBatch loss_sum(0.0);
  simd::WideBatch weight_sum(0.0);
  simd::ForEachBatch(0, size, [&](auto lanes) {
    auto label = lanes.Load(labels);
    auto mean = lanes.Load(means);
    auto weight = lanes.Load(weights);
    auto weighted = loss(label, mean) * weight;
    auto done = FitsSinglePrecision(label, mean) && weighted < Batch(simd::kInf) &&
                weighted > Batch(-simd::kInf);
    loss_sum += simd::Widen(simd::Where(done, weighted, Batch(0.0f)));
    weight_sum += simd::Widen(weight);
    lanes.LeaveUnless(done, leftovers);
  });
  return {simd::Sum(loss_sum), simd::Sum(weight_sum)};
}

template struct LossSimd<simd::kTarget, PoissonLoss>;
template struct LossSimd<simd::kTarget, TweedieLoss>;
template struct LossSimd<simd::kTarget, GammaDevianceLoss>;
}  // namespace xgboost::metric
