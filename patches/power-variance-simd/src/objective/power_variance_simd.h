/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_simd.h
 * \brief Vector kernels of the power-variance objectives. Each takes one block.
 */
#ifndef XGBOOST_OBJECTIVE_POWER_VARIANCE_SIMD_H_
#define XGBOOST_OBJECTIVE_POWER_VARIANCE_SIMD_H_

#include <cstddef>  // for size_t

#include "../common/simd.h"  // for Isa, Leftovers
#include "power_variance.h"  // for PowerVarianceGradient

namespace xgboost::obj {
template <common::simd::Isa kIsa>
struct PowerVarianceSimd {
  /** @brief Write gradient pairs. Those of leftovers are meaningless. */
  static void Gradient(PowerVarianceGradient fn, float const* margins, float const* labels,
                       float const* weights, std::size_t size, GradientPair* out,
                       common::simd::Leftovers* leftovers);
  /** @brief Turn margins into means, to within 1.53 ULP. Leftovers stay margins. */
  static void PredTransform(float* values, std::size_t size, common::simd::Leftovers* leftovers);
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_POWER_VARIANCE_SIMD_H_
