/**
 * Copyright 2027, XGBoost Contributors
 * \file round_moments.h
 * \brief The sums over rows from which credibility is estimated, for CPU and CUDA.
 */
#ifndef XGBOOST_CREDIBILITY_ROUND_MOMENTS_H_
#define XGBOOST_CREDIBILITY_ROUND_MOMENTS_H_

#include <cstddef>  // for size_t

#include "../common/simd_math.h"  // for Where

namespace xgboost {
struct Context;
}  // namespace xgboost

namespace xgboost::credibility {
/** @brief `T` is double, or a batch of them: the fourth power of a float needs the range. */
template <typename T>
struct RoundMoments {
  /** @brief The number of rows that have any curvature. One without weight or exposure has none. */
  T rows{0.0};
  T g{0.0};
  T h{0.0};
  T g2{0.0};
  T gh{0.0};
  T h2{0.0};
  T g4{0.0};
  // In these two, the fit f is the part of the margin that has been learned.
  T hf{0.0};
  T hf2{0.0};

  XGBOOST_SIMD_INLINE static RoundMoments Of(T g, T h, T fit) {
    T const zero(0.0);
    auto f = common::simd::Where(h > zero, fit, zero);  // It is NaN with no exposure.
    auto g2 = g * g;
    auto row = common::simd::Where(h > zero, T(1.0), zero);
    return {row, g, h, g2, g * h, h * h, g2 * g2, h * f, h * f * f};
  }
  XGBOOST_SIMD_INLINE RoundMoments operator+(RoundMoments const& that) const {
    return {rows + that.rows, g + that.g,   h + that.h,   g2 + that.g2,  gh + that.gh,
            h2 + that.h2,     g4 + that.g4, hf + that.hf, hf2 + that.hf2};
  }
};

/** @brief A pass over one output's column of each array, which gives the moments of each row. */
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
  XGBOOST_SIMD_INLINE RoundMoments<double> operator()(std::size_t i) const {
    return RoundMoments<double>::Of(this->Grad(i), this->Hess(i), this->Fit(i));
  }
};

/** @brief An optional kernel that sums that pass faster on the host. */
struct RoundMomentsKernel {
  using Signature = RoundMoments<double>(Context const*, RoundColumn const&, std::size_t);
};
}  // namespace xgboost::credibility

#endif  // XGBOOST_CREDIBILITY_ROUND_MOMENTS_H_
