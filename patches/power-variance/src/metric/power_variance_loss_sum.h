/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_loss_sum.h
 * \brief Defines `LossSimd`, for the `*_simd.cc` sources that instantiate it on a loss.
 */
#ifndef XGBOOST_METRIC_POWER_VARIANCE_LOSS_SUM_H_
#define XGBOOST_METRIC_POWER_VARIANCE_LOSS_SUM_H_

#include "../common/simd_batch.h"      // for Batch, ForEachBatch
#include "power_variance_loss.h"       // for FitsSinglePrecision
#include "power_variance_loss_simd.h"  // for LossSimd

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
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_POWER_VARIANCE_LOSS_SUM_H_
