/**
 * Copyright 2027, XGBoost Contributors
 * \file slope.cc
 * \brief The slope of the loss along a round.
 */
#include "slope.h"

#include <dmlc/registry.h>

#include <algorithm>  // for min

#include "../common/kernel.h"       // for DispatchKernel
#include "../common/numeric.h"      // for TransformReduce
#include "../common/simd_blocks.h"  // for ThreadsFor
#include "global_sum.h"             // for GlobalSum

namespace xgboost::step {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(step_slope_cuda);
#endif

namespace {
double SlopeCpu(Context const* ctx, SlopeTerm const& shared_term, std::size_t size) {
  using common::simd::kBlockSize;
  auto sum_block = [&](std::size_t block) {
    auto const term = shared_term;
    auto i = block * kBlockSize;
    auto end = std::min(i + kBlockSize, size);
    // Four at a time, so that the additions do not wait for each other.
    double sum = 0;
    for (; i + 4 <= end; i += 4) {
      sum += (term(i) + term(i + 1)) + (term(i + 2) + term(i + 3));
    }
    for (; i < end; ++i) {
      sum += term(i);
    }
    return sum;
  };
  return common::TransformReduce<1>(common::DivRoundUp(size, kBlockSize),
                                    common::simd::ThreadsFor(ctx, size), 0.0, sum_block);
}

common::KernelRegistration<SlopeKernel> const kSlopeCpu{DeviceOrd::kCPU, &SlopeCpu};
}  // namespace

double Slope(Context const* ctx, MetaInfo const& info, linalg::Matrix<GradientPair> const& gpair,
             HostDeviceVector<float> const& before, HostDeviceVector<float> const& after,
             float exact_gradient_limit) {
  auto device = ctx->IsCUDA() ? ctx->Device() : DeviceOrd::CPU();
  auto on_device = [&](auto const& vector) {
    return device.IsCPU() ? vector.ConstHostPointer()
                          : (vector.SetDevice(device), vector.ConstDevicePointer());
  };
  SlopeTerm term{on_device(*gpair.Data()), on_device(before),
                 on_device(after),         common::MakeOptionalWeights(device, info.weights_),
                 gpair.Shape(1),           exact_gradient_limit};
  return GlobalSum(ctx, common::DispatchKernel<SlopeKernel>(ctx, term, before.Size()));
}
}  // namespace xgboost::step
