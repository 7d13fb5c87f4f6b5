/**
 * Copyright 2027, XGBoost Contributors
 * \file logistic_simd.h
 * \brief Vector kernel of the logistic gradient.
 */
#ifndef XGBOOST_OBJECTIVE_LOGISTIC_SIMD_H_
#define XGBOOST_OBJECTIVE_LOGISTIC_SIMD_H_

#include <cstddef>  // for size_t

#include "../common/simd.h"       // for Isa, Leftovers
#include "../common/simd_math.h"  // for Where

namespace xgboost::obj {
template <typename T>
struct LogisticPair {
  T grad;
  T hess;

  XGBOOST_SIMD_INLINE static LogisticPair At(T probability, T label, T weight,
                                             float scale_pos_weight) {
    using common::simd::Where;
    T const one(1.0f), least(1e-16f);
    weight = Where(label == one, weight * T(scale_pos_weight), weight);
    auto variance = probability * (one - probability);
    return {(probability - label) * weight, Where(variance > least, variance, least) * weight};
  }
};

template <common::simd::Isa kIsa>
struct LogisticSimd {
  /** @brief Write one block's pairs. Margins too large for the vector `Exp` go to `leftovers`. */
  static void Gradient(float scale_pos_weight, float const* margins, float const* labels,
                       float const* weights, std::size_t size, float* pairs,
                       common::simd::Leftovers* leftovers);
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_LOGISTIC_SIMD_H_
