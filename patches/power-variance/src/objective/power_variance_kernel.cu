/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_kernel.cu
 * \brief CUDA kernels of the power-variance objectives.
 */
#include <dmlc/registry.h>

#include "../data/base_margin.h"  // for CheckExposures
#include "elementwise_objective.cuh"
#include "power_variance_obj.h"

namespace xgboost::obj {
DMLC_REGISTRY_FILE_TAG(power_variance_kernel_cuda);

namespace {
void GradientCuda(Context const* ctx, HostDeviceVector<float> const& preds, MetaInfo const& info,
                  bst_target_t n_targets, PowerVarianceGradient fn,
                  linalg::Matrix<GradientPair>* out_gpair) {
  data::cuda_impl::CheckExposures(ctx, info);
  elementwise::detail::GradientCuda(ctx, preds, info, n_targets, fn, out_gpair);
}

common::KernelRegistration<PowerVarianceGradientKernel> const kGradientCuda{DeviceOrd::kCUDA,
                                                                            &GradientCuda};
auto const kPredTransformCuda = elementwise::RegisterTransformCuda<PowerVariancePredTransform>();
}  // namespace
}  // namespace xgboost::obj
