/**
 * Copyright 2027, XGBoost Contributors
 * \file round_moments.cc
 * \brief CPU kernel of the sums for credibility: threads around the vector code.
 */
#include "round_moments.h"

#include <dmlc/registry.h>

#include <algorithm>  // for min

#include "../common/kernel.h"       // for KernelRegistration
#include "../common/numeric.h"      // for TransformReduce
#include "../common/simd_blocks.h"  // for ThreadsFor

namespace xgboost::gbm {
DMLC_REGISTRY_FILE_TAG(round_moments);

namespace {
RoundMoments<double> SumCpu(Context const* ctx, RoundColumn const& column, std::size_t n_rows) {
  namespace simd = common::simd;
  auto kernel = simd::Dispatch([](auto isa) { return &RoundMomentsSimd<isa>::Sum; });
  return common::TransformReduce<1>(
      common::DivRoundUp(n_rows, simd::kBlockSize), simd::ThreadsFor(ctx, n_rows),
      RoundMoments<double>{}, [&](std::size_t block) {
        auto begin = block * simd::kBlockSize;
        return kernel(column, begin, std::min(begin + simd::kBlockSize, n_rows));
      });
}

common::KernelRegistration<RoundMomentsKernel> const kSumCpu{DeviceOrd::kCPU, &SumCpu};
}  // namespace
}  // namespace xgboost::gbm
