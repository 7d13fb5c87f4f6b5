/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_metric.h
 * \brief Sums the Poisson, Tweedie and Gamma metrics, keeping each row's loss as a double.
 */
#ifndef XGBOOST_METRIC_POWER_VARIANCE_METRIC_H_
#define XGBOOST_METRIC_POWER_VARIANCE_METRIC_H_

#include <cstddef>  // for size_t

#include "../common/pass.h"       // for RunPass
#include "../data/base_margin.h"  // for CheckExposures
#include "elementwise_metric.h"   // for EvalKernel

namespace xgboost::metric::power_variance {
/** @brief A pass that gives the weighted loss and the weight of each element. */
template <typename EvalFn>
struct WeightedLoss {
  EvalFn eval;
  float const* means;
  float const* labels;
  common::OptionalWeights weights;
  std::size_t n_targets;

  XGBOOST_DEVICE PackedReduceResult operator()(std::size_t i) const {
    double weight = weights[n_targets == 1 ? i : i / n_targets];
    return {weight == 0 ? 0.0 : weight * eval(labels[i], means[i]), weight};
  }
};

/** @brief An optional kernel that does the work of `Eval` faster on the host. */
template <typename EvalFn>
struct FasterEvalKernel : elementwise::EvalKernel<EvalFn> {};

template <typename EvalFn>
PackedReduceResult Eval(Context const* ctx, HostDeviceVector<float> const& preds,
                        MetaInfo const& info, EvalFn eval) {
  if (auto* faster = common::FasterOnHost<FasterEvalKernel<EvalFn>>(ctx)) {
    return faster(ctx, preds, info, eval);
  }
  data::CheckExposures(ctx, info);
  WeightedLoss<EvalFn> loss{eval, common::ForReading(ctx, preds),
                            common::ForReading(ctx, *info.labels.Data()),
                            common::WeightsForReading(ctx, info.weights_), info.labels.Shape(1)};
  return common::RunPass(ctx, preds.Size(), loss);
}

/** @brief For the host and the device. The device also needs a `CudaPass<WeightedLoss<EvalFn>>`. */
template <typename EvalFn>
auto RegisterEval() {
  using Kernel = elementwise::EvalKernel<EvalFn>;
  return common::KernelRegistration<Kernel>{{DeviceOrd::kCPU, DeviceOrd::kCUDA}, &Eval<EvalFn>};
}
}  // namespace xgboost::metric::power_variance

#endif  // XGBOOST_METRIC_POWER_VARIANCE_METRIC_H_
