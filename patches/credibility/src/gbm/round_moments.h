/**
 * Copyright 2027, XGBoost Contributors
 * \file round_moments.h
 * \brief The sums over rows from which credibility is estimated, for CPU and CUDA.
 */
#ifndef XGBOOST_GBM_ROUND_MOMENTS_H_
#define XGBOOST_GBM_ROUND_MOMENTS_H_

#include <cstddef>  // for size_t

#include "../common/simd.h"       // for Isa
#include "../common/simd_math.h"  // for Where

namespace xgboost {
struct Context;
}  // namespace xgboost

namespace xgboost::gbm {
/** @brief `T` is double, or a batch of them: the fourth power of a float needs the range. */
template <typename T>
struct RoundMoments {
  /** @brief Counts those with any curvature, which a row without weight or exposure lacks. */
  T rows{0.0};
  T h{0.0};
  T g2{0.0};
  T g4{0.0};
  // With the fit f, the part of the margin that has been learned.
  T hf{0.0};
  T hf2{0.0};

  XGBOOST_SIMD_INLINE static RoundMoments Of(T g, T h, T fit) {
    T const zero(0.0);
    auto f = common::simd::Where(h > zero, fit, zero);  // It is NaN with no exposure.
    auto g2 = g * g;
    return {common::simd::Where(h > zero, T(1.0), zero), h, g2, g2 * g2, h * f, h * f * f};
  }
  XGBOOST_SIMD_INLINE RoundMoments operator+(RoundMoments const& that) const {
    return {rows + that.rows, h + that.h, g2 + that.g2, g4 + that.g4, hf + that.hf, hf2 + that.hf2};
  }
};

/** @brief One output's column of each array. The pointers are on the device that reads them. */
struct RoundColumn {
  /** @brief Gradient pairs, as floats. */
  float const* pairs;
  std::size_t pair_stride;
  float const* margins;
  /** @brief The part of the margins that was not learned, or null. */
  float const* offsets;
  std::size_t margin_stride;

  [[nodiscard]] XGBOOST_SIMD_INLINE float Grad(std::size_t i) const {
    return pairs[2 * i * pair_stride];
  }
  [[nodiscard]] XGBOOST_SIMD_INLINE float Hess(std::size_t i) const {
    return pairs[2 * i * pair_stride + 1];
  }
  [[nodiscard]] XGBOOST_SIMD_INLINE float Fit(std::size_t i) const {
    return margins[i * margin_stride] - (offsets ? offsets[i * margin_stride] : 0.0f);
  }
};

struct RoundMomentsKernel {
  using Signature = RoundMoments<double>(Context const*, RoundColumn const&, std::size_t);
};

template <common::simd::Isa kIsa>
struct RoundMomentsSimd {
  /** @brief Over the rows in [begin, end). */
  static RoundMoments<double> Sum(RoundColumn column, std::size_t begin, std::size_t end);
};
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_ROUND_MOMENTS_H_
