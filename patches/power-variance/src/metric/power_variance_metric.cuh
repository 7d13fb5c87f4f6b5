/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_metric.cuh
 * \brief CUDA kernel of the Poisson, Tweedie and Gamma metrics.
 */
#ifndef XGBOOST_METRIC_POWER_VARIANCE_METRIC_CUH_
#define XGBOOST_METRIC_POWER_VARIANCE_METRIC_CUH_

#include "../data/base_margin.h"   // for CheckExposures
#include "elementwise_metric.cuh"  // for EvalCuda

namespace xgboost::metric::power_variance {
template <typename EvalFn>
PackedReduceResult EvalCuda(Context const* ctx, HostDeviceVector<float> const& preds,
                            MetaInfo const& info, EvalFn eval) {
  data::cuda_impl::CheckExposures(ctx, info);
  return elementwise::detail::EvalCuda(ctx, preds, info, eval);
}

template <typename EvalFn>
auto RegisterEvalCuda() {
  using Kernel = elementwise::EvalKernel<EvalFn>;
  return common::KernelRegistration<Kernel>{DeviceOrd::kCUDA, &EvalCuda<EvalFn>};
}
}  // namespace xgboost::metric::power_variance

#endif  // XGBOOST_METRIC_POWER_VARIANCE_METRIC_CUH_
