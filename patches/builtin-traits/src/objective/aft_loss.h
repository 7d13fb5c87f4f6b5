/**
 * Copyright 2027, XGBoost Contributors
 * \file aft_loss.h
 * \brief The negative log-likelihood of the accelerated failure time model, unclipped.
 *
 * `common::AFTLoss` floors the likelihood at 1e-12, so a row thrown far into a tail costs no more
 * than one that is merely improbable. Here everything stays in logarithms.
 */
#ifndef XGBOOST_OBJECTIVE_AFT_LOSS_H_
#define XGBOOST_OBJECTIVE_AFT_LOSS_H_

#include <cmath>   // for erfc, exp, expm1, log, log1p
#include <limits>  // for numeric_limits

#include "../common/simd_math.h"  // for kInf
#include "xgboost/base.h"         // for XGBOOST_DEVICE

namespace xgboost::obj::loss {
// The logarithms of each noise distribution's density, and of its mass above and below z.
struct NormalNoise {
  XGBOOST_DEVICE static double Density(double z) { return -0.5 * z * z - 0.9189385332046727; }
  XGBOOST_DEVICE static double Above(double z) {
    if (z < 35.0) {
      return std::log(0.5 * std::erfc(z * 0.7071067811865476));
    }
    auto u = 1.0 / (z * z);  // erfc would underflow; this is the asymptotic series.
    return Density(z) - std::log(z) + std::log1p(u * (-1.0 + u * (3.0 + u * (-15.0 + u * 105.0))));
  }
  XGBOOST_DEVICE static double Below(double z) { return Above(-z); }
};

struct LogisticNoise {
  XGBOOST_DEVICE static double Density(double z) {
    return -std::abs(z) - 2.0 * std::log1p(std::exp(-std::abs(z)));
  }
  XGBOOST_DEVICE static double Above(double z) {
    return -std::fmax(z, 0.0) - std::log1p(std::exp(-std::abs(z)));
  }
  XGBOOST_DEVICE static double Below(double z) { return Above(-z); }
};

struct ExtremeNoise {
  XGBOOST_DEVICE static double Density(double z) { return z - std::exp(z); }
  XGBOOST_DEVICE static double Above(double z) { return -std::exp(z); }
  XGBOOST_DEVICE static double Below(double z) {
    return z < -40.0 ? z : std::log(-std::expm1(-std::exp(z)));
  }
};

template <typename Noise>
XGBOOST_DEVICE double AftRowLoss(double margin, double lower, double upper, double sigma) {
  // A time of zero would have an infinite loss at every margin, and hide the other rows.
  auto log_time = [](double time) {
    using Limits = std::numeric_limits<float>;
    return std::log(std::fmin(std::fmax(time, Limits::min()), Limits::max()));
  };
  auto z = [&](double time) { return (log_time(time) - margin) / sigma; };
  if (lower == upper) {
    auto t = log_time(lower);
    return std::log(sigma) + t - Noise::Density((t - margin) / sigma);
  }
  if (upper == common::simd::kInf) {
    return lower <= 0.0 ? 0.0 : -Noise::Above(z(lower));
  }
  if (lower <= 0.0) {
    return -Noise::Below(z(upper));
  }
  // Subtract within the nearer tail, where the two masses differ the most.
  auto from = z(lower);
  auto to = z(upper);
  auto larger = from > 0.0 ? Noise::Above(from) : Noise::Below(to);
  auto smaller = from > 0.0 ? Noise::Above(to) : Noise::Below(from);
  return larger == -common::simd::kInf ? -larger
                                       : -larger - std::log(-std::expm1(smaller - larger));
}
}  // namespace xgboost::obj::loss

#endif  // XGBOOST_OBJECTIVE_AFT_LOSS_H_
