/**
 * Copyright 2027, XGBoost Contributors
 * \file margin_metric.h
 * \brief Metrics that need more range than a transformed prediction has.
 */
#ifndef XGBOOST_METRIC_MARGIN_METRIC_H_
#define XGBOOST_METRIC_MARGIN_METRIC_H_

#include <string>  // for string

#include "xgboost/data.h"                // for MetaInfo
#include "xgboost/host_device_vector.h"  // for HostDeviceVector

namespace xgboost::metric {
/**
 * @brief A metric that would only undo the transform of a certain objective.
 *
 * As a float, exp(margin) is zero or infinite for margins that are still perfectly usable.
 */
class MarginMetric {
 public:
  virtual ~MarginMetric() = default;
  [[nodiscard]] virtual bool TakesMarginsOf(std::string const& objective) const = 0;
  virtual double EvalMargins(HostDeviceVector<float> const& margins, MetaInfo const& info) = 0;
};
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_MARGIN_METRIC_H_
