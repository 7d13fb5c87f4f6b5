/**
 * Copyright 2027, XGBoost Contributors
 * \file round_moments_simd.h
 * \brief Vector kernel of the sums for credibility.
 */
#ifndef XGBOOST_CREDIBILITY_ROUND_MOMENTS_SIMD_H_
#define XGBOOST_CREDIBILITY_ROUND_MOMENTS_SIMD_H_

#include <cstddef>  // for size_t

#include "../common/simd.h"  // for Isa
#include "round_moments.h"   // for RoundColumn, RoundMoments

namespace xgboost::credibility {
template <common::simd::Isa kIsa>
struct RoundMomentsSimd {
  /** @brief Sum over the rows in [begin, end). */
  static RoundMoments<double> Sum(RoundColumn column, std::size_t begin, std::size_t end);
};
}  // namespace xgboost::credibility

#endif  // XGBOOST_CREDIBILITY_ROUND_MOMENTS_SIMD_H_
