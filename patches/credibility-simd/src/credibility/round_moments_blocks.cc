/**
 * Copyright 2027, XGBoost Contributors
 * \file round_moments_blocks.cc
 * \brief Shares the rows among threads, for the vector kernel of credibility's sums.
 */
#include <dmlc/registry.h>

#include <algorithm>  // for min

#include "../common/kernel.h"       // for KernelRegistration
#include "../common/numeric.h"      // for TransformReduce
#include "../common/simd_blocks.h"  // for ThreadsFor
#include "round_moments_simd.h"

namespace xgboost::credibility {
DMLC_REGISTRY_FILE_TAG(round_moments_blocks);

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
}  // namespace xgboost::credibility
