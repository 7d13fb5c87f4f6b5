/**
 * Copyright 2027, XGBoost Contributors
 * \file simd_wide_math.h
 * \brief `Exp` and `Log` for batches of doubles, each within 1e-14 of the exact value, relatively.
 *
 * xsimd's versions convert between doubles and 64-bit integers, which x86 does lane by lane before
 * AVX-512. Adding 2^52 instead leaves an integer in the low bits of a double, and a shift moves it
 * into or out of the exponent.
 */
#ifndef XGBOOST_COMMON_SIMD_WIDE_MATH_H_
#define XGBOOST_COMMON_SIMD_WIDE_MATH_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint64_t

#include "simd_batch.h"  // for WideBatch
#include "simd_math.h"   // for Exp, Log

#if defined(XGBOOST_SIMD_TARGET)
namespace xgboost::common::simd {
namespace {  // NOLINT: each instruction set needs its own copy.
constexpr double kTwoTo52 = 4503599627370496.0;
// ln(2) is split in two. The first part has so few digits that its product with any exponent is
// exact.
constexpr double kLn2High = 0.693145751953125;
constexpr double kLn2Low = 1.42860682030941723212e-6;

/** @brief Estrin's scheme, whose chain of dependent steps is shorter than Horner's. */
template <std::size_t kSize>
XGBOOST_SIMD_INLINE WideBatch Polynomial(WideBatch x, WideBatch const (&coefficients)[kSize]) {
  if constexpr (kSize == 1) {
    return coefficients[0];
  } else {
    WideBatch pairs[(kSize + 1) / 2];
    for (std::size_t i = 0; i < kSize; i += 2) {
      pairs[i / 2] =
          i + 1 < kSize ? xsimd::fma(coefficients[i + 1], x, coefficients[i]) : coefficients[i];
    }
    return Polynomial(x * x, pairs);
  }
}
}  // namespace

/** @brief Gives 0 below -708, and infinity above 709. */
template <>
XGBOOST_SIMD_INLINE WideBatch Exp(WideBatch x) {
  // exp(x) = 2^k * exp(r), with |r| <= ln(2) / 2.
  WideBatch const bias(1.5 * kTwoTo52 + 1023);
  auto biased = xsimd::fma(x, WideBatch(1.4426950408889634), bias);
  auto k = biased - bias;
  auto r = xsimd::fnma(k, WideBatch(kLn2Low), xsimd::fnma(k, WideBatch(kLn2High), x));
  auto series =
      Polynomial(r, {1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040,
                     1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800});
  auto result =
      series * xsimd::bitwise_cast<double>(xsimd::bitwise_cast<std::uint64_t>(biased) << 52);
  return Where(x < WideBatch(-708.0), WideBatch(0.0),
               Where(x > WideBatch(709.0), WideBatch(kInf), result));
}

template <>
XGBOOST_SIMD_INLINE WideBatch Log(WideBatch x) {
  // x = 2^k * m with m in [sqrt(1/2), sqrt(2)), and log(m) = 2 atanh(s) for s = (m - 1) / (m + 1).
  WideBatch const one(1.0);
  auto bits_of = [](WideBatch value) { return xsimd::bitwise_cast<std::uint64_t>(value); };
  auto exponent = (bits_of(x) + (bits_of(one) - bits_of(WideBatch(0.7071067811865476)))) >> 52;
  auto k = xsimd::bitwise_cast<double>(exponent | bits_of(WideBatch(kTwoTo52))) -
           WideBatch(kTwoTo52 + 1023);
  auto m = xsimd::bitwise_cast<double>(bits_of(x) + bits_of(one) - (exponent << 52));
  auto s = (m - one) / (m + one);
  auto series = Polynomial(
      s * s, {2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17});
  auto result = xsimd::fma(s, series, k * WideBatch(kLn2High + kLn2Low));
  auto ordinary = x > WideBatch(1e-307) && x < WideBatch(kInf);
  return xsimd::all(ordinary) ? result : Where(ordinary, result, xsimd::log(x));
}
}  // namespace xgboost::common::simd
#endif  // defined(XGBOOST_SIMD_TARGET)

#endif  // XGBOOST_COMMON_SIMD_WIDE_MATH_H_
