/**
 * Copyright 2027, XGBoost Contributors
 * \file single_precision_loss.h
 * \brief What the vector kernels need to evaluate metrics in single precision.
 *
 * The stated error uses eps = 2^-23.
 */
#ifndef XGBOOST_METRIC_SINGLE_PRECISION_LOSS_H_
#define XGBOOST_METRIC_SINGLE_PRECISION_LOSS_H_

#include "../common/simd_math.h"  // for Log, Mask, Sqrt, Where

namespace xgboost::metric {
/**
 * @brief mu - y * log(mu) + log(y!), arranged so that single precision is enough.
 *
 * For large y the three terms cancel. With z = y + 4, Stirling's series for log(z!) gives
 *
 *   log(y!) = y * log(z) - z + log(sqrt(2 pi z) / q) + s(z),
 *   q = (y + 1) (y + 2) (y + 3) / z^3,    s(z) = 1 / (12 z) - 1 / (360 z^3) + 1 / (1260 z^5),
 *
 * and what is large in the loss collects into z * (r - 1) - y * log(r), with r = mu / z. For small
 * y that form would drown a small loss in the 4, so log(y!) comes from its Taylor series instead.
 *
 * The error is at most 16 * eps * (|loss| + |mu - y|) + 1e-15. For scale, rounding mu to a float
 * already moves the loss by up to eps / 2 * |mu - y|.
 */
struct PoissonLoss {
  static constexpr float kMinMean = 1e-16f;

  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T y, T mean) const {
    namespace simd = common::simd;
    T const one(1.0f);
    auto mu = simd::Where(mean < T(kMinMean), T(kMinMean), mean);

    // The coefficients are minus Euler's constant, then (-1)^k * zeta(k) / k.
    T series(-0.14404990f);
    series = series * y + T(0.16955718f);
    series = series * y + T(-0.20738555f);
    series = series * y + T(0.27058081f);
    series = series * y + T(-0.40068563f);
    series = series * y + T(0.82246703f);
    series = series * y + T(-0.57721566f);

    auto z = y + T(4.0f);
    auto u = one / z;
    auto r = mu * u;
    auto q = ((y + one) * u) * ((y + T(2.0f)) * u) * ((y + T(3.0f)) * u);
    auto s = u * (T(1.0f / 12) - u * u * (T(1.0f / 360) - u * u * T(1.0f / 1260)));
    auto stirling = z * (r - one) + simd::Log(simd::Sqrt(T(6.2831853f) * z) / q) + s;

    auto is_small = y < T(0.125f);
    return simd::Where(is_small, mu + y * series, stirling) -
           y * simd::Log(simd::Where(is_small, mu, r));
  }
};

/** @brief Whether no metric's loss can overflow or lose digits to underflow in single precision. */
template <typename T>
XGBOOST_SIMD_INLINE common::simd::Mask<T> FitsSinglePrecision(T label, T mean) {
  T const zero(0.0f);
  T const low(1e-12f);
  T const high(1e18f);
  return label <= high && mean <= high && mean > zero &&
         (label == zero || (label >= low && mean >= low));
}
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_SINGLE_PRECISION_LOSS_H_
