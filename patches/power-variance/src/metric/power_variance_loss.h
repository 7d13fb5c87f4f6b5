/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_loss.h
 * \brief Row losses of the Poisson, Tweedie and Gamma metrics, for scalars and batches.
 *
 * Each states its error in single precision, with eps = 2^-23. Sums are in double precision.
 */
#ifndef XGBOOST_METRIC_POWER_VARIANCE_LOSS_H_
#define XGBOOST_METRIC_POWER_VARIANCE_LOSS_H_

#include <limits>       // for numeric_limits
#include <type_traits>  // for is_same_v

#include "../common/simd_math.h"          // for Log, Mask, Sqrt, Where
#include "../objective/power_variance.h"  // for PowerVarianceLoss

namespace xgboost::metric {
/**
 * @brief The negative log-likelihood at unit dispersion, less the terms that have no mean in them.
 *
 * The error is at most (4 + |log mu|) * eps times the sum of the two terms' magnitudes.
 */
struct TweedieLoss {
  double power;

  /** @brief There a term in 1 / (p - 1) or 1 / (2 - p) drowns the part that depends on the mean. */
  [[nodiscard]] XGBOOST_SIMD_INLINE bool NearAnEnd() const {
    return (power > 1 && power < 1.01) || (power > 1.99 && power < 2);
  }

  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T label, T mean) const {
    namespace simd = common::simd;
    T const zero(0.0f);
    if (!std::is_same_v<T, double> && this->NearAnEnd()) {
      return T(simd::kInf);  // A loss that is not finite is computed again, in double precision.
    }
    auto margin = simd::Log(mean);
    // At the ends, having the mean saves the exponential.
    if (power == 1.0f) {
      return mean - simd::Where(label == zero, zero, label * margin);
    }
    if (power == 2.0f) {
      return label / mean + margin;
    }
    return obj::PowerVarianceLoss(power, margin, label);
  }
};

/**
 * @brief Half of the Gamma deviance, which depends on the ratio r = y / mu alone.
 *
 * The error is at most 2 * eps * (|r - 1| + |log r|).
 */
struct GammaDevianceLoss {
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T label, T mean) const {
    auto ratio = label / mean;
    return (ratio - T(1.0f)) - common::simd::Log(ratio);
  }
};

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

/** @brief Whether no loss above can overflow or lose digits to underflow in single precision. */
template <typename T>
XGBOOST_SIMD_INLINE common::simd::Mask<T> FitsSinglePrecision(T label, T mean) {
  T const zero(0.0f);
  T const low(1e-12f);
  T const high(1e18f);
  return label <= high && mean <= high && mean > zero &&
         (label == zero || (label >= low && mean >= low));
}

/**
 * @brief A loss in double precision, for any mean.
 *
 * A mean can underflow to zero, be zero for lack of exposure, or be negative if it comes from
 * another objective. With a zero label the loss is then zero, and otherwise very large.
 */
template <typename Loss>
XGBOOST_DEVICE double WideLoss(Loss loss, double label, double mean) {
  constexpr double kSmallest = std::numeric_limits<float>::denorm_min();
  if (mean == common::simd::kInf) {
    return mean;
  }
  if (mean <= 0.0) {
    return label == 0.0 ? 0.0 : loss(label, kSmallest);
  }
  return loss(label, mean);
}
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_POWER_VARIANCE_LOSS_H_
