/**
 * Copyright 2027, XGBoost Contributors
 * \file metric_helpers.h
 * \brief Evaluates a metric on plain arrays.
 */
#ifndef XGBOOST_TESTS_CPP_METRIC_METRIC_HELPERS_H_
#define XGBOOST_TESTS_CPP_METRIC_METRIC_HELPERS_H_

#include <memory>   // for make_shared, unique_ptr
#include <string>   // for string
#include <utility>  // for move

#include "../../../src/data/proxy_dmatrix.h"  // for DMatrixProxy
#include "../power_variance_helpers.h"        // for Floats
#include "xgboost/metric.h"                   // for Metric

namespace xgboost::power_variance_test {
inline double EvaluateMetric(Context const* ctx, std::string const& name, Floats const& means,
                             MetaInfo const& info) {
  auto matrix = std::make_shared<data::DMatrixProxy>();
  matrix->Info() = info.Copy();
  std::unique_ptr<Metric> metric{Metric::Create(name, ctx)};
  return metric->Evaluate(HostDeviceVector<float>{means}, matrix);
}
}  // namespace xgboost::power_variance_test

#endif  // XGBOOST_TESTS_CPP_METRIC_METRIC_HELPERS_H_
