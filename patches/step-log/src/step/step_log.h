/**
 * Copyright 2027, XGBoost Contributors
 * \file step_log.h
 * \brief Records the step of each round, without changing it.
 */
#ifndef XGBOOST_STEP_STEP_LOG_H_
#define XGBOOST_STEP_STEP_LOG_H_

#include <cstddef>  // for size_t
#include <limits>   // for numeric_limits
#include <utility>  // for exchange
#include <vector>   // for vector

#include "../hooks/round_hook.h"  // for RoundHook
#include "aicn_rule.h"            // for AicnRule
#include "step_rule.h"            // for StepRule

namespace xgboost::step {
/** @brief What happened in a round. xgboost/c_api_step_log.h describes the fields. */
struct Record {
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  double loss{kNone};
  double delta{kNone};
  double alpha{1.0};
  double cubic_constant{kNone};
  double cosine{kNone};
  double trials{0.0};
};

/** @brief A pass that sums to the squared length of the full Newton step. */
struct FullStep {
  GradientPair const* pairs;
  XGBOOST_DEVICE double operator()(std::size_t i) const {
    double grad = pairs[i].GetGrad();
    return pairs[i].GetHess() > 0 ? grad * grad / pairs[i].GetHess() : 0.0;
  }
};

class StepLog : public hooks::RoundHook, public StepRule {
 public:
  StepLog(hooks::RoundHooks* hooks, StepControl* control, AicnRule const* aicn)
      : RoundHook{hooks}, StepRule{control, {}, {}}, aicn_{aicn} {}

  void SetRecording(bool recording) { recording_ = recording; }
  /** @brief The rounds recorded since the last call. */
  std::vector<Record> TakeRecords() { return std::exchange(records_, {}); }

  [[nodiscard]] bool Watches() const override { return recording_; }
  void Skip(char const* reason) const override;
  void Inspect(Step const& step) override;
  void Finish(Step* step) override;
  void AfterRound(hooks::Round const&) override;

 private:
  AicnRule const* aicn_;
  bool recording_{false};
  Record current_;
  std::vector<Record> records_;
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_STEP_LOG_H_
