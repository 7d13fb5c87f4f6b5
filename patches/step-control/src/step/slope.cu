/**
 * Copyright 2027, XGBoost Contributors
 * \file slope.cu
 * \brief CUDA kernel for the slope of the loss along a round.
 */
#include <dmlc/registry.h>
#include <thrust/functional.h>                  // for plus
#include <thrust/iterator/counting_iterator.h>  // for counting_iterator
#include <thrust/transform_reduce.h>            // for transform_reduce

#include "../common/cuda_context.cuh"  // for CUDAContext
#include "../common/kernel.h"          // for KernelRegistration
#include "slope.h"

namespace xgboost::step {
DMLC_REGISTRY_FILE_TAG(step_slope_cuda);

namespace {
double SlopeCuda(Context const* ctx, SlopeTerm const& term, std::size_t size) {
  thrust::counting_iterator<std::size_t> begin{0};
  return thrust::transform_reduce(ctx->CUDACtx()->CTP(), begin, begin + size, term, 0.0,
                                  thrust::plus<double>{});
}

common::KernelRegistration<SlopeKernel> const kSlopeCuda{DeviceOrd::kCUDA, &SlopeCuda};
}  // namespace
}  // namespace xgboost::step
