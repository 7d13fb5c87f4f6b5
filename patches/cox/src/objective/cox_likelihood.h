/**
 * Copyright 2027, XGBoost Contributors
 * \file cox_likelihood.h
 * \brief Cox's partial likelihood, shared by the objective and its metric.
 *
 * A label is a time, negative or zero if the row is censored. With margins f and weights w, let
 * S(t) be the sum of w * exp(f) over the rows still at risk at time t, and D(t) the weight of the
 * events at t. Breslow's treatment of ties gives all of those events the same S(t):
 *
 *   L = sum_t D(t) * log S(t) - sum_{events i} w_i * f_i.
 *
 * Row i has the share p_i(t) = w_i * exp(f_i) / S(t) of each risk set up to its own time, so
 *
 *   g_i = sum_t D(t) * p_i(t) - [i is an event] * w_i,
 *   h_i = sum_t D(t) * p_i(t) * (1 - p_i(t) / max(w_i, 1)).
 *
 * For w_i <= 1 that is the diagonal of the Hessian. Above 1 it is the sum over w_i copies of the
 * row, so that a weight of 2 grows the same trees as a repeated row, and a weight of 0 as no row.
 *
 * S is built by adding rows from the last time backwards; subtracting them from the total would
 * lose the late sets to cancellation. Each S is kept relative to its largest margin, so that no
 * finite margins can overflow.
 */
#ifndef XGBOOST_OBJECTIVE_COX_LIKELIHOOD_H_
#define XGBOOST_OBJECTIVE_COX_LIKELIHOOD_H_

#include <cstddef>  // for size_t
#include <vector>   // for vector

#include "xgboost/base.h"     // for GradientPair
#include "xgboost/context.h"  // for Context
#include "xgboost/data.h"     // for MetaInfo
#include "xgboost/span.h"     // for Span

namespace xgboost::obj {
class CoxLikelihood {
 public:
  /** @param margins One for each row of `info`, which has to outlive this object. */
  CoxLikelihood(Context const* ctx, MetaInfo const& info, std::vector<double> const& margins);

  /** @brief L, the negative log partial likelihood. */
  [[nodiscard]] double Loss() const;
  /** @brief L for each unit of the events' weight, or 0 if there are none. */
  [[nodiscard]] double MeanLoss() const;
  void Gradient(common::Span<GradientPair> out) const;

 private:
  /** @brief The rows of one time and all later ones. S = sum * exp(shift). */
  struct RiskSet {
    std::size_t end;  // Where this time's rows end, in `order_`.
    double shift;
    double sum;
    double events;
  };
  struct Row {
    double hazard;  // w * exp(f), relative to the shift of the row's own time.
    float event_weight;
    float copies;
  };

  std::vector<std::size_t> const& order_;
  std::vector<Row> rows_;      // They are in order of time, earliest first.
  std::vector<RiskSet> sets_;  // They are in reverse order, latest first.
  double event_term_{0};       // sum_{events i} w_i * (shift - f_i)
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_COX_LIKELIHOOD_H_
