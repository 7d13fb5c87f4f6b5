/**
 * Copyright 2027, XGBoost Contributors
 * \file deviance_metric.h
 * \brief The metrics `poisson-deviance` and `tweedie-deviance@p`.
 */
#ifndef XGBOOST_METRIC_DEVIANCE_METRIC_H_
#define XGBOOST_METRIC_DEVIANCE_METRIC_H_

#include "deviance_loss.h"        // for DevianceLoss
#include "elementwise_metric.h"   // for EvalKernel
#include "power_variance_loss.h"  // for WideLoss

namespace xgboost::metric {
struct EvalDeviance {
  double power;

  [[nodiscard]] XGBOOST_DEVICE DevianceLoss Loss() const { return {power}; }
  [[nodiscard]] XGBOOST_DEVICE double operator()(float label, float mean) const {
    // A negative label gives NaN, even where the mean is 0 or infinite.
    return label < 0 ? common::simd::Log(label) : WideLoss(this->Loss(), label, mean);
  }
};

using DevianceEvalKernel = elementwise::EvalKernel<EvalDeviance>;
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_DEVIANCE_METRIC_H_
