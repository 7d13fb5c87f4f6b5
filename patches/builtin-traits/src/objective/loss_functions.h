/**
 * Copyright 2027, XGBoost Contributors
 * \file loss_functions.h
 * \brief One row's loss at unit weight, for each objective. `T` is double or a batch of them.
 */
#ifndef XGBOOST_OBJECTIVE_LOSS_FUNCTIONS_H_
#define XGBOOST_OBJECTIVE_LOSS_FUNCTIONS_H_

#include <cstddef>  // for size_t

#include "../common/simd_math.h"  // for Abs, Exp, Log, Sqrt, Where
#include "loss_point.h"           // for PerElement, PerRow
#include "xgboost/base.h"         // for kRtEps

namespace xgboost::obj::loss {
using common::simd::Abs;
using common::simd::Exp;
using common::simd::Log;
using common::simd::Sqrt;
using common::simd::Where;

template <typename T>
XGBOOST_SIMD_INLINE T Max(T a, T b) {
  return Where(a < b, b, a);
}

/** @brief log(1 + exp(-|x|)), the part of softplus that is not max(x, 0). */
template <typename T>
XGBOOST_SIMD_INLINE T SoftCorner(T x) {
  return Log(T(1.0) + Exp(-Abs(x)));
}

/** @brief s * (sqrt(s^2 + r^2) - s), in a form that keeps its digits for small r. */
template <typename T>
XGBOOST_SIMD_INLINE T SmoothAbs(T residual, double s) {
  auto square = residual * residual;
  return Where(square == T(0.0), square, T(s) * square / (Sqrt(T(s * s) + square) + T(s)));
}

struct SquaredErrorFn : PerElement {
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t) const {
    return T(0.5) * (margin - label) * (margin - label);
  }
};

struct SquaredLog1pFn : PerElement {
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t k) const {
    return SquaredErrorFn{}(margin, Log(T(1.0) + label), k);
  }
};

/** @brief Below its floor on the margin the objective's gradient is constant, so this is linear. */
struct SquaredLogFn : PerElement {
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t) const {
    auto inside = Max(margin, T(-1.0f + 1e-6f));
    auto error = Log((T(1.0) + inside) / (T(1.0) + label));
    return error * (T(0.5) * error + (margin - inside) / (T(1.0) + inside));
  }
};

struct PseudoHuberFn : PerElement {
  double slope;
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t) const {
    return SmoothAbs(margin - label, slope);
  }
};

struct LogisticFn : PerElement {
  double scale_pos_weight;
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t) const {
    T const zero(0.0);
    T const one(1.0);
    // The weight of the label that the margin votes against, which may be 0 at an infinite margin.
    auto wrong = Where(margin > zero, one - label, label);
    auto loss = Where(wrong == zero, zero, wrong * Abs(margin)) + SoftCorner(margin);
    return Where(label == one, T(scale_pos_weight) * loss, loss);
  }
};

struct HingeFn : PerElement {
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t) const {
    return Max(T(1.0) - margin * (label + label - T(1.0)), T(0.0));
  }
};

struct AbsoluteErrorFn : PerElement {
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t) const {
    return Abs(margin - label);
  }
};

struct QuantileFn : PerElement {
  float const* alphas;
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t k) const {
    auto residual = margin - label;
    return Max(residual, T(0.0)) - T(alphas[k]) * residual;
  }
};

/** @brief Its squared mean is the scale at which absolute and quantile error are smoothed. */
struct RootResidualFn : PerElement {
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t) const {
    return Sqrt(Abs(margin - label));
  }
};

struct SmoothAbsoluteErrorFn : PerElement {
  double const* scales;
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t k) const {
    return SmoothAbs(margin - label, scales[k]);
  }
};

/** @brief S / 2 * (b * log(2 cosh(r / b)) + (1 - 2 alpha) * r), for the bandwidth b = c * S. */
struct SmoothQuantileFn : PerElement {
  QuantileFn pinball;
  double const* scales;
  double smoothing;
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t k) const {
    auto half_band = 0.5 * smoothing * scales[k];
    if (half_band == 0.0) {
      return T(0.0);
    }
    auto corner = T(half_band) * SoftCorner((margin - label) * T(1.0 / half_band));
    return T(scales[k]) * (pinball(margin, label, k) + corner);
  }
};

struct SoftmaxFn : PerRow {
  template <typename Margin, typename T>
  XGBOOST_SIMD_INLINE T operator()(Margin margin, std::size_t n_classes, T label) const {
    T largest = margin(0);
    T own = largest;
    for (std::size_t k = 1; k < n_classes; ++k) {
      largest = Max(largest, margin(k));
      own = Where(label == T(static_cast<double>(k)), margin(k), own);
    }
    T sum(0.0);
    for (std::size_t k = 0; k < n_classes; ++k) {
      sum += Exp(margin(k) - largest);
    }
    return Log(sum) + (largest - own);
  }
};

/** @brief The outputs are the mean and the log variance. */
struct NormalFn : PerRow {
  double min_variance;
  template <typename Margin, typename T>
  XGBOOST_SIMD_INLINE T operator()(Margin margin, std::size_t, T label) const {
    auto residual = margin(0) - label;
    return T(0.5) * (margin(1) + (residual * residual + T(min_variance)) * Exp(-margin(1)));
  }
};

/** @brief Each output after the first is the gap to the next expectile, before a softplus. */
struct ExpectileFn : PerRow {
  float const* alphas;
  template <typename Margin, typename T>
  XGBOOST_SIMD_INLINE T operator()(Margin margin, std::size_t n_alphas, T label) const {
    T const zero(0.0);
    T residual = margin(0) - label;
    T loss = zero;
    for (std::size_t k = 0; k < n_alphas; ++k) {
      if (k != 0) {
        residual += T(kRtEps) + Max(margin(k), zero) + SoftCorner(margin(k));
      }
      loss += Where(residual < zero, T(alphas[k]), T(1.0 - alphas[k])) * residual * residual;
    }
    return T(0.5) * loss;
  }
};

// clang-format off
/** @brief Expands `X(name)` for each of the functions above. */
#define XGBOOST_EACH_LOSS_FUNCTION(X) \
  X(AbsoluteErrorFn) X(ExpectileFn) X(HingeFn) X(LogisticFn) X(NormalFn) X(PseudoHuberFn) \
  X(QuantileFn) X(RootResidualFn) X(SmoothAbsoluteErrorFn) X(SmoothQuantileFn) X(SoftmaxFn) \
  X(SquaredErrorFn) X(SquaredLog1pFn) X(SquaredLogFn)
// clang-format on
}  // namespace xgboost::obj::loss

#endif  // XGBOOST_OBJECTIVE_LOSS_FUNCTIONS_H_
