/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_loss_simd.h
 * \brief Vector kernel of the Poisson, Tweedie and Gamma metrics.
 */
#ifndef XGBOOST_METRIC_POWER_VARIANCE_LOSS_SIMD_H_
#define XGBOOST_METRIC_POWER_VARIANCE_LOSS_SIMD_H_

#include <cstddef>  // for size_t

#include "../common/simd.h"  // for Isa, Leftovers

namespace xgboost::metric {
struct LossSums {
  double loss;
  double weight;
};

template <common::simd::Isa kIsa, typename Loss>
struct LossSimd {
  /** @brief Sum one block's weights, and its weighted losses except those of leftovers. */
  static LossSums Sum(Loss loss, float const* means, float const* labels, float const* weights,
                      std::size_t size, common::simd::Leftovers* leftovers);
};
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_POWER_VARIANCE_LOSS_SIMD_H_
