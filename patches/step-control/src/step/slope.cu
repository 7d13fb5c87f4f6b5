/**
 * Copyright 2027, XGBoost Contributors
 * \file slope.cu
 * \brief CUDA kernel for the slope of the loss along a round.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "slope.h"

namespace xgboost::step {
DMLC_REGISTRY_FILE_TAG(step_slope_cuda);

namespace {
double SlopeCuda(Context const* ctx, SlopeTerm const& term, std::size_t size) {
  return common::CudaPass<SlopeTerm>::Run(ctx, size, term);
}

common::KernelRegistration<SlopeKernel> const kSlopeCuda{DeviceOrd::kCUDA, &SlopeCuda};
}  // namespace
}  // namespace xgboost::step
