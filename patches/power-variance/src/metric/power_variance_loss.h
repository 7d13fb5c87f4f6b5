/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_loss.h
 * \brief Row losses of the Tweedie and Gamma metrics, for scalars and batches.
 *
 * Each states its error in single precision, with eps = 2^-23. Sums are in double precision.
 */
#ifndef XGBOOST_METRIC_POWER_VARIANCE_LOSS_H_
#define XGBOOST_METRIC_POWER_VARIANCE_LOSS_H_

#include <limits>       // for numeric_limits
#include <type_traits>  // for is_same_v

#include "../common/simd_math.h"          // for Log, Where
#include "../objective/power_variance.h"  // for PowerVarianceLoss

namespace xgboost::metric {
/**
 * @brief The negative log-likelihood at unit dispersion, less the terms that have no mean in them.
 *
 * The error is at most (4 + |log mu|) * eps times the sum of the two terms' magnitudes.
 */
struct TweedieLoss {
  double power;

  /** @brief Whether a term in 1 / (p - 1) or 1 / (2 - p) would drown the rest in a float. */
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
