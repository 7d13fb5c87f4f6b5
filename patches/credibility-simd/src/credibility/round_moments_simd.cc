/**
 * Copyright 2027, XGBoost Contributors
 * \file round_moments_simd.cc
 * \brief Vector kernel of the sums for credibility, built for each instruction set.
 */
#include "round_moments_simd.h"

#include "../common/simd_batch.h"  // for WideBatch

namespace xgboost::credibility {
namespace simd = common::simd;

template <simd::Isa kIsa>
RoundMoments<double> RoundMomentsSimd<kIsa>::Sum(RoundColumn column, std::size_t begin,
                                                 std::size_t end) {
  using Moments = RoundMoments<simd::WideBatch>;
  constexpr std::size_t kStretch = 128;
  Moments sum;
  for (; begin < end; begin += kStretch) {
    auto size = end - begin < kStretch ? end - begin : kStretch;
    double g[kStretch], h[kStretch], fit[kStretch];
    auto read = [&](RoundColumn const& from) {
      for (std::size_t i = 0; i < size; ++i) {
        g[i] = from.Grad(begin + i);
        h[i] = from.Hess(begin + i);
        fit[i] = from.Fit(begin + i);
      }
    };
    if (column.margin_stride == 1) {  // With constant strides, the compiler vectorises the copy.
      read({column.pairs, 1, column.margins, column.offsets, 1});
    } else {
      read(column);
    }
    for (auto i = size; i % simd::kWideLanes != 0; ++i) {
      g[i] = h[i] = fit[i] = 0.0;
    }
    for (std::size_t i = 0; i < size; i += simd::kWideLanes) {
      sum = sum +
            Moments::Of(simd::LoadBatch(g + i), simd::LoadBatch(h + i), simd::LoadBatch(fit + i));
    }
  }
  return {simd::Sum(sum.rows), simd::Sum(sum.g),  simd::Sum(sum.h),
          simd::Sum(sum.g2),   simd::Sum(sum.gh), simd::Sum(sum.h2),
          simd::Sum(sum.g4),   simd::Sum(sum.hf), simd::Sum(sum.hf2)};
}

template struct RoundMomentsSimd<simd::kTarget>;
}  // namespace xgboost::credibility
