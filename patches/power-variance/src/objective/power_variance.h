/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance.h
 * \brief The gradient of the Poisson, Tweedie and Gamma objectives, for CPU and CUDA.
 *
 * The three are one family, with variance proportional to mu^p: Poisson at p = 1, Tweedie for
 * 1 < p < 2, Gamma at p = 2. For margin f, mu = exp(f), label y and weight w, let
 *
 *   A = w * y * mu^(1 - p),    B = w * mu^(2 - p).
 *
 * The loss is A / (p - 1) + B / (2 - p), with logarithms in place of the term that blows up at
 * either end. Its gradient is g = B - A, and we take as its curvature
 *
 *   h = c * A + (1 - c) * B.
 *
 * Now sum A and B over a leaf, and let t = log(A / B). Moving the leaf by d multiplies A by
 * exp((1 - p) d) and B by exp((2 - p) d), so the best move is d = t, where they meet. It lowers
 * the loss by
 *
 *   B * (t^2 / 2 + (3 - p) * t^3 / 6 + ...).
 *
 * The tree instead moves by d = -G / H and scores the leaf as
 *
 *   G^2 / (2 H) = B * (t^2 / 2 + (1 - c) * t^3 / 2 + ...),  with  d = t + (1/2 - c) * t^2 + ...
 *
 * Hence three choices, which coincide at p = 1.5:
 *
 *   - bounded, c = p / 3, matches the score to the best reduction through third order.
 *   - halley, c = 1/2, matches the step to the best step through second order.
 *   - newton, c = p - 1, is the exact Hessian.
 *
 * As A / B runs from 0 to infinity, d runs from -1 / (1 - c) to 1 / c. Newton's step is thus
 * unbounded at p = 1 and at p = 2, and large near them. With c = p / 3 and no regularisation:
 *
 *   1. d lies in [-3 / (3 - p), 3 / p].
 *   2. eta * d lowers the loss for any 0 < eta <= 1.
 *   3. G^2 / (2 H) <= the reduction that d achieves <= the best reduction.
 *   4. The gain scored for a split, children minus parent, is at most the gain that their steps
 *      achieve, and at most the gain between their optima.
 */
#ifndef XGBOOST_OBJECTIVE_POWER_VARIANCE_H_
#define XGBOOST_OBJECTIVE_POWER_VARIANCE_H_

#include "../common/simd_math.h"  // for Exp, Mask, Where
#include "loss_point.h"           // for PerElement
#include "xgboost/base.h"         // for GradientPair

namespace xgboost::obj {
/** @brief A and B at unit weight. `T` is a floating-point type or a batch of floats. */
template <typename T>
struct PowerVarianceTerms {
  T a;
  T b;

  template <typename Power>
  XGBOOST_SIMD_INLINE static PowerVarianceTerms At(Power power, T margin, T label) {
    namespace simd = common::simd;
    T const zero(0.0f);
    // A zero label has A = 0 however small mu gets; multiplying would give 0 * inf.
    auto a = power == 1.0f
                 ? label
                 : simd::Where(label == zero, zero, label * simd::Exp(T(1.0f - power) * margin));
    // A margin of -inf is a row with no exposure. It has B = 0 for every p < 2, so also at 2.
    auto b = power == 2.0f ? simd::Where(margin == T(-simd::kInf), zero, T(1.0f))
                           : simd::Exp(T(2.0f - power) * margin);
    return {a, b};
  }
};

/** @brief The loss at unit weight, less the terms that have no margin in them. */
template <typename T, typename Power>
XGBOOST_SIMD_INLINE T PowerVarianceLoss(Power power, T margin, T label) {
  namespace simd = common::simd;
  T const zero(0.0f);
  T const one(1.0f);
  auto [a, b] = PowerVarianceTerms<T>::At(power, margin, label);
  if (power == 1.0f) {
    return b - simd::Where(a == zero, zero, a * margin);
  }
  if (power == 2.0f) {
    return a + simd::Where(b == zero, zero, margin);
  }
  return a * (one / T(power - 1.0f)) + b * (one / T(2.0f - power));
}

/** @brief That loss, in the form that `MakeRowLoss` takes. */
struct PowerVarianceFn : PerElement {
  float power;
  template <typename T>
  XGBOOST_SIMD_INLINE T operator()(T margin, T label, std::size_t) const {
    return PowerVarianceLoss(power, margin, label);
  }
};

/**
 * @brief The gradient pair of one row, finite for any valid input.
 *
 * With eps = 2^-23, the error of g is at most (3 + |f| / 2) * eps * (A + B), and that of h at most
 * (4 + |f| / 2) * eps * h, on every instruction set. Terms below 2^-125 * w may be lost.
 */
struct PowerVarianceGradient {
  /**
   * @brief A row with a larger A + B has its weight lowered until they fit.
   *
   * That keeps the step that the row asks for, and leaves room for sums and gains in a float.
   */
  static constexpr float kMaxTerms = 1e30f;

  float power;
  float c;

  template <typename T>
  struct Pair {
    T grad;
    T hess;
  };

  template <typename T>
  XGBOOST_SIMD_INLINE Pair<T> Combine(PowerVarianceTerms<T> const& terms, T weight) const {
    return {(terms.b - terms.a) * weight, (T(c) * terms.a + T(1.0f - c) * terms.b) * weight};
  }

  /** @brief Whether `terms`, computed in single precision, can be trusted. */
  template <typename T>
  XGBOOST_SIMD_INLINE static common::simd::Mask<T> InRange(PowerVarianceTerms<T> const& terms,
                                                           T margin, T label, T weight) {
    // Zero labels drive their margins down without limit, but then only B is left, and it may
    // underflow.
    T const limit(common::simd::kMaxExpArgument);
    return margin <= limit && (margin >= -limit || label == T(0.0f)) &&
           (terms.a + terms.b) * weight <= T(kMaxTerms);
  }

  /** @brief Compute in double precision, for the rows that are out of range. */
  [[nodiscard]] XGBOOST_DEVICE GradientPair Wide(float margin, float label, float weight) const {
    auto at_most = [](double x, double limit) { return x > limit ? limit : x; };
    // Still above kMaxTerms after the smallest weight, and finite after the largest.
    constexpr double kHuge = 1e200;
    auto terms = PowerVarianceTerms<double>::At(power, margin, label);
    terms.a = at_most(terms.a, kHuge);
    terms.b = at_most(terms.b, kHuge);
    auto pair = this->Combine(terms, at_most(weight, kMaxTerms / (terms.a + terms.b)));
    return {static_cast<float>(pair.grad), static_cast<float>(pair.hess)};
  }

  XGBOOST_DEVICE GradientPair operator()(float margin, float label, float weight) const {
    auto terms = PowerVarianceTerms<float>::At(power, margin, label);
    if (!InRange(terms, margin, label, weight)) {
      return this->Wide(margin, label, weight);
    }
    auto pair = this->Combine(terms, weight);
    return {pair.grad, pair.hess};
  }
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_POWER_VARIANCE_H_
