/**
 * Copyright 2027, XGBoost Contributors
 * \file offset_kernel.cu
 * \brief CUDA kernels that fit a power-variance intercept to a base margin.
 */
#include <dmlc/registry.h>
#include <thrust/functional.h>                  // for plus
#include <thrust/iterator/counting_iterator.h>  // for counting_iterator
#include <thrust/transform_reduce.h>            // for transform_reduce

#include "../common/cuda_context.cuh"    // for CUDAContext
#include "../common/device_helpers.cuh"  // for LaunchN
#include "../common/kernel.h"            // for KernelRegistration
#include "offset_kernel.h"

namespace xgboost::obj {
DMLC_REGISTRY_FILE_TAG(offset_kernel_cuda);

namespace {
GradientPairPrecise SumTermsCuda(Context const* ctx, TermsAtOffset const& terms) {
  thrust::counting_iterator<std::size_t> begin{0};
  return thrust::transform_reduce(ctx->CUDACtx()->CTP(), begin, begin + terms.labels.Size(), terms,
                                  GradientPairPrecise{}, thrust::plus<GradientPairPrecise>{});
}

void ShiftMarginsCuda(Context const* ctx, HostDeviceVector<float>* margins,
                      HostDeviceVector<float> const& shift) {
  margins->SetDevice(ctx->Device());
  shift.SetDevice(ctx->Device());
  auto values = margins->DeviceSpan();
  auto row = shift.ConstDeviceSpan();
  dh::LaunchN(values.size(), ctx->CUDACtx()->Stream(),
              [=] XGBOOST_DEVICE(std::size_t i) { values[i] += row[i % row.size()]; });
}

common::KernelRegistration<SumTermsKernel> const kSumTermsCuda{DeviceOrd::kCUDA, &SumTermsCuda};
common::KernelRegistration<ShiftMarginsKernel> const kShiftMarginsCuda{DeviceOrd::kCUDA,
                                                                       &ShiftMarginsCuda};
}  // namespace
}  // namespace xgboost::obj
