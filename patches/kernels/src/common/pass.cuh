/**
 * Copyright 2027, XGBoost Contributors
 * \file pass.cuh
 * \brief Launches the passes of pass.h on a CUDA device.
 */
#ifndef XGBOOST_COMMON_PASS_CUH_
#define XGBOOST_COMMON_PASS_CUH_

#include <thrust/functional.h>                  // for plus
#include <thrust/iterator/counting_iterator.h>  // for counting_iterator
#include <thrust/transform_reduce.h>            // for transform_reduce

#include "cuda_context.cuh"    // for CUDAContext
#include "device_helpers.cuh"  // for LaunchN
#include "pass.h"

namespace xgboost::common {
/** @brief An object of this type lets `RunPass` run `Fn` on the device. */
template <typename Fn>
struct CudaPass {
  static PassResult<Fn> Run(Context const* ctx, std::size_t size, Fn const& fn) {
    dh::safe_cuda(cudaSetDevice(ctx->Ordinal()));
    if constexpr (std::is_void_v<PassResult<Fn>>) {
      dh::LaunchN(size, ctx->CUDACtx()->Stream(), fn);
    } else {
      thrust::counting_iterator<std::size_t> begin{0};
      return thrust::transform_reduce(ctx->CUDACtx()->CTP(), begin, begin + size, fn,
                                      PassResult<Fn>{}, thrust::plus<PassResult<Fn>>{});
    }
  }
  KernelRegistration<PassKernel<Fn>> registration{DeviceOrd::kCUDA, &Run};
};
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_PASS_CUH_
