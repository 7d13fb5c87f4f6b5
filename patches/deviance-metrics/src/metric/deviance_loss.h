/**
 * Copyright 2027, XGBoost Contributors
 * \file deviance_loss.h
 * \brief The unit deviance of the power-variance family, for scalars and batches.
 *
 * Its textbook form has terms in 1 / (p - 1) and 1 / (2 - p), which cancel near the ends. With
 * r = y / mu and the Box-Cox transform E(a) = (r^a - 1) / a, which is log(r) at a = 0, half of it
 * is
 *
 *   mu^(2 - p) * (r * E(1 - p) - (r - 1)) / (2 - p)
 *     = mu^(2 - p) * ((r - 1) - E(2 - p)) / (p - 1).
 *
 * Each form is used on the half of [1, 2] where its divisor is at least 1/2.
 */
#ifndef XGBOOST_METRIC_DEVIANCE_LOSS_H_
#define XGBOOST_METRIC_DEVIANCE_LOSS_H_

#include <cmath>  // for expm1

#include "../common/simd_math.h"  // for Exp, Log, Where

namespace xgboost::metric {
/**
 * @brief Half of the deviance.
 *
 * In single precision, with eps = 2^-23, the error is at most
 * (8 + |log mu| + |log r|) * eps * (loss + mu^(2 - p) * (|r - 1| + eps)).
 */
struct DevianceLoss {
  double power;

  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T label, T mean) const {
    namespace simd = common::simd;
    T const zero(0.0f);
    T const one(1.0f);
    auto ratio = label / mean;
    auto log_ratio = simd::Log(ratio);
    auto box_cox = [&](double a) {
      using std::expm1;
      return a == 0 ? log_ratio : expm1(T(a) * log_ratio) * T(1 / a);
    };
    if (power == 2) {
      return (ratio - one) - log_ratio;
    }
    auto relative = power <= 1.5 ? (ratio * box_cox(1 - power) - (ratio - one)) * T(1 / (2 - power))
                                 : ((ratio - one) - box_cox(2 - power)) * T(1 / (power - 1));
    auto scale = power == 1 ? mean : simd::Exp(T(2 - power) * simd::Log(mean));
    return scale * simd::Where(label == zero, T(1 / (2 - power)), relative);
  }
};
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_DEVIANCE_LOSS_H_
