/**
 * Copyright 2027, XGBoost Contributors
 * \file simd_math.h
 * \brief Lets one formula serve scalars on the host and the device, and xsimd's batches.
 *
 * Arithmetic and comparisons are already common to them. The batch overloads are found through
 * their arguments, so this header does not need xsimd.
 */
#ifndef XGBOOST_COMMON_SIMD_MATH_H_
#define XGBOOST_COMMON_SIMD_MATH_H_

#include <cmath>        // for exp, log, sqrt
#include <limits>       // for numeric_limits
#include <type_traits>  // for is_arithmetic_v
#include <utility>      // for declval

#include "xgboost/base.h"  // for XGBOOST_DEVICE

// A formula is fast only once it is merged into its loop, and a batch's `exp` is large enough for
// compilers to decide against that.
#if defined(_MSC_VER)
#define XGBOOST_SIMD_INLINE XGBOOST_DEVICE __forceinline
#else
#define XGBOOST_SIMD_INLINE XGBOOST_DEVICE inline __attribute__((always_inline))
#endif

namespace xgboost::common::simd {
inline constexpr float kInf = std::numeric_limits<float>::infinity();

/** @brief What comparing two `T` gives: `bool`, or a batch of them. */
template <typename T>
using Mask = decltype(std::declval<T>() < std::declval<T>());

/** @brief `condition ? a : b`. Both sides are evaluated, and the other one may be NaN. */
template <typename T>
XGBOOST_SIMD_INLINE T Where(Mask<T> condition, T a, T b) {
  if constexpr (std::is_arithmetic_v<T>) {
    return condition ? a : b;
  } else {
    return select(condition, a, b);
  }
}

/**
 * @brief Batches of floats are accurate for `|x| <= kMaxExpArgument`.
 *
 * Beyond that they overflow early, and underflow differently on each instruction set.
 */
template <typename T>
XGBOOST_SIMD_INLINE T Exp(T x) {
  using std::exp;
  return exp(x);
}
inline constexpr float kMaxExpArgument = 87.0f;

template <typename T>
XGBOOST_SIMD_INLINE T Log(T x) {
  using std::log;
  return log(x);
}

template <typename T>
XGBOOST_SIMD_INLINE T Abs(T x) {
  using std::abs;
  return abs(x);
}

template <typename T>
XGBOOST_SIMD_INLINE T Sqrt(T x) {
  using std::sqrt;
  return sqrt(x);
}
}  // namespace xgboost::common::simd

#endif  // XGBOOST_COMMON_SIMD_MATH_H_
