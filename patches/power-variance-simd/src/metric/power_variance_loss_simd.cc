/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_loss_simd.cc
 * \brief Vector kernel of the Poisson, Tweedie and Gamma metrics, built for each instruction set.
 */
#include "power_variance_loss_simd.h"

#include "../common/simd_batch.h"   // for Batch, ForEachBatch
#include "deviance_loss.h"          // for DevianceLoss
#include "power_variance_loss.h"    // for GammaDevianceLoss, TweedieLoss
#include "single_precision_loss.h"  // for FitsSinglePrecision, PoissonLoss

namespace xgboost::metric {
template <common::simd::Isa kIsa, typename Loss>
LossSums LossSimd<kIsa, Loss>::Sum(Loss loss, float const* means, float const* labels,
                                   float const* weights, std::size_t size,
                                   common::simd::Leftovers* leftovers) {
  namespace simd = common::simd;
  using simd::Batch;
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

template struct LossSimd<common::simd::kTarget, DevianceLoss>;
template struct LossSimd<common::simd::kTarget, GammaDevianceLoss>;
template struct LossSimd<common::simd::kTarget, PoissonLoss>;
template struct LossSimd<common::simd::kTarget, TweedieLoss>;
}  // namespace xgboost::metric
