/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_metric.h
 * \brief CPU kernel of the Poisson, Tweedie and Gamma metrics: threads around the vector code.
 */
#ifndef XGBOOST_METRIC_POWER_VARIANCE_METRIC_H_
#define XGBOOST_METRIC_POWER_VARIANCE_METRIC_H_

#include <algorithm>  // for min
#include <atomic>     // for atomic
#include <cstddef>    // for size_t

#include "../common/numeric.h"         // for TransformReduce
#include "../common/simd_blocks.h"     // for BlockWeights, ThreadsFor
#include "../data/base_margin.h"       // for CheckExposures
#include "elementwise_metric.h"        // for EvalKernel
#include "power_variance_loss_simd.h"  // for LossSimd

namespace xgboost::metric::power_variance {
/** @param eval Gives the vector kernel its `Loss()`, and evaluates the leftovers itself. */
template <typename EvalFn>
PackedReduceResult EvalCpu(Context const* ctx, HostDeviceVector<float> const& preds,
                           MetaInfo const& info, EvalFn eval) {
  namespace simd = common::simd;
  CHECK(info.labels.HostView().CContiguous());
  auto const* means = preds.ConstHostPointer();
  auto const* labels = info.labels.Data()->ConstHostPointer();
  auto row_weights = info.weights_.ConstHostSpan();

  using Loss = decltype(eval.Loss());
  auto kernel = simd::Dispatch([](auto isa) { return &LossSimd<isa, Loss>::Sum; });
  std::atomic<bool> suspect{false};
  auto size = preds.Size();
  auto sum_block = [&](std::size_t block) {
    auto begin = block * simd::kBlockSize;
    auto n = std::min(simd::kBlockSize, size - begin);
    simd::BlockWeights weights{row_weights, info.labels.Shape(1), begin, n};
    simd::Leftovers leftovers;
    auto sums = kernel(eval.Loss(), means + begin, labels + begin, weights.Data(), n, &leftovers);
    for (auto offset : common::Span{leftovers.index, leftovers.size}) {
      auto i = begin + offset;
      if (double weight = weights.Data()[offset]; weight != 0.0) {
        sums.loss += weight * eval(labels[i], means[i]);
        if (means[i] == 0.0f && labels[i] > 0.0f) {
          suspect = true;
        }
      }
    }
    return PackedReduceResult{sums.loss, sums.weight};
  };
  auto result =
      common::TransformReduce<1>(common::DivRoundUp(size, simd::kBlockSize),
                                 simd::ThreadsFor(ctx, size), PackedReduceResult{}, sum_block);
  if (suspect) {
    data::CheckExposures(info);
  }
  return result;
}

template <typename EvalFn>
auto RegisterEvalCpu() {
  using Kernel = elementwise::EvalKernel<EvalFn>;
  return common::KernelRegistration<Kernel>{DeviceOrd::kCPU, &EvalCpu<EvalFn>};
}
}  // namespace xgboost::metric::power_variance

#endif  // XGBOOST_METRIC_POWER_VARIANCE_METRIC_H_
