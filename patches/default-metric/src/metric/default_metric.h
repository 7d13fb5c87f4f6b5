/**
 * Copyright 2027, XGBoost Contributors
 * \file default_metric.h
 * \brief Keeps the default metric in step with the objective.
 */
#ifndef XGBOOST_METRIC_DEFAULT_METRIC_H_
#define XGBOOST_METRIC_DEFAULT_METRIC_H_

#include <algorithm>  // for find_if
#include <memory>     // for unique_ptr
#include <string>     // for string
#include <utility>    // for move
#include <vector>     // for vector

#include "xgboost/json.h"       // for Json
#include "xgboost/metric.h"     // for Metric
#include "xgboost/objective.h"  // for ObjFunction

namespace xgboost::metric {
/** @brief Knows whether the first of a learner's metrics is one that the user never asked for. */
class DefaultMetric {
  using Metrics = std::vector<std::unique_ptr<Metric>>;

 public:
  /** @brief Start an empty list with the objective's default. */
  void Add(ObjFunction const& objective, Metrics* metrics) {
    in_use_ = true;
    this->Follow(objective, metrics);
  }

  /** @brief Replace the default, if it is in use and the objective now has another. */
  void Follow(ObjFunction const& objective, Metrics* metrics) {
    if (!in_use_) {
      return;
    }
    std::unique_ptr<Metric> metric{Metric::Create(objective.DefaultEvalMetric(), objective.Ctx())};
    if (auto config = objective.DefaultMetricConfig(); !IsA<Null>(config)) {
      metric->LoadConfig(config);
    }
    metric->Configure({});
    auto same = Find(*metrics, metric->Name());
    if (metrics->empty()) {
      metrics->push_back(std::move(metric));
    } else if (same == metrics->cend()) {
      metrics->front() = std::move(metric);
    } else if (same != metrics->cbegin()) {
      metrics->erase(metrics->cbegin());
      in_use_ = false;
    }
  }

  /** @brief Add a metric that the user named, unless it is there. From now on it stays. */
  void Request(std::unique_ptr<Metric> metric, Metrics* metrics) {
    auto same = Find(*metrics, metric->Name());
    in_use_ = in_use_ && same != metrics->cbegin();
    if (same == metrics->cend()) {
      metrics->push_back(std::move(metric));
    }
  }

  void SaveConfig(Json* learner) const { (*learner)[kKey] = String{in_use_ ? "1" : "0"}; }
  /** @brief Leave a lone default out of a snapshot, for versions that may not know its name. */
  void Omit(Json* learner) const {
    if (in_use_ && get<Array const>((*learner)["metrics"]).size() == 1) {
      (*learner)["metrics"] = Array{};
    }
  }
  /** @param requested The names of the metrics just loaded, from which the default is dropped. */
  void LoadConfig(Json const& learner, std::vector<std::string>* requested) {
    auto const& fields = get<Object const>(learner);
    in_use_ = fields.count(kKey) != 0 && get<String const>(fields.at(kKey)) == "1";
    if (in_use_ && !requested->empty()) {
      requested->erase(requested->cbegin());
    }
  }

 private:
  static constexpr char kKey[] = "first_metric_is_default";

  /** @param name A copy, since metrics can share the buffer of their names. */
  static Metrics::const_iterator Find(Metrics const& metrics, std::string const& name) {
    return std::find_if(metrics.cbegin(), metrics.cend(),
                        [&](auto const& metric) { return name == metric->Name(); });
  }

  bool in_use_{false};
};
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_DEFAULT_METRIC_H_
