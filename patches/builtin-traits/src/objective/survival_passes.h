/**
 * Copyright 2027, XGBoost Contributors
 * \file survival_passes.h
 * \brief The passes over rows of the survival objectives' losses.
 */
#ifndef XGBOOST_OBJECTIVE_SURVIVAL_PASSES_H_
#define XGBOOST_OBJECTIVE_SURVIVAL_PASSES_H_

#include <cstddef>  // for size_t

#include "../common/optional_weight.h"  // for OptionalWeights
#include "aft_loss.h"                   // for AftRowLoss
#include "loss_point.h"                 // for LossPoint

namespace xgboost::obj::loss {
/** @brief Gives the weighted loss of each row of the point, and writes it to any `terms`. */
template <typename Noise>
struct AftTerm {
  LossPoint point;
  float const* lower;
  float const* upper;
  common::OptionalWeights weights;
  double sigma;
  double* terms;

  XGBOOST_DEVICE double operator()(std::size_t i) const {
    auto row = point.Row(i);
    auto loss = AftRowLoss<Noise>(point.Margin(row), lower[row], upper[row], sigma);
    loss = weights[row] == 0 ? 0.0 : weights[row] * loss;
    if (terms) {
      terms[i] = loss;
    }
    return loss;
  }
};

/** @brief Writes out the margins of a point, for a loss that the host evaluates. */
struct WriteMargin {
  LossPoint point;
  double* out;
  XGBOOST_DEVICE void operator()(std::size_t i) const { out[i] = point.Margin(i); }
};
}  // namespace xgboost::obj::loss

#endif  // XGBOOST_OBJECTIVE_SURVIVAL_PASSES_H_
