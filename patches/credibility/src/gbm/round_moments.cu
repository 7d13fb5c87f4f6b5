/**
 * Copyright 2027, XGBoost Contributors
 * \file round_moments.cu
 * \brief CUDA kernel of the sums for credibility.
 */
#include <dmlc/registry.h>
#include <thrust/functional.h>                  // for plus
#include <thrust/iterator/counting_iterator.h>  // for counting_iterator
#include <thrust/transform_reduce.h>            // for transform_reduce

#include "../common/cuda_context.cuh"  // for CUDAContext
#include "../common/kernel.h"          // for KernelRegistration
#include "round_moments.h"

namespace xgboost::gbm {
DMLC_REGISTRY_FILE_TAG(round_moments_cuda);

namespace {
using Moments = RoundMoments<double>;

Moments SumCuda(Context const* ctx, RoundColumn const& column, std::size_t n_rows) {
  thrust::counting_iterator<std::size_t> begin{0};
  return thrust::transform_reduce(
      ctx->CUDACtx()->CTP(), begin, begin + n_rows,
      [column] XGBOOST_DEVICE(std::size_t i) -> Moments {
        return Moments::Of(column.Grad(i), column.Hess(i), column.Fit(i));
      },
      Moments{}, thrust::plus<Moments>{});
}

common::KernelRegistration<RoundMomentsKernel> const kSumCuda{DeviceOrd::kCUDA, &SumCuda};
}  // namespace
}  // namespace xgboost::gbm
