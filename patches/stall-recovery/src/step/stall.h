/**
 * Copyright 2027, XGBoost Contributors
 * \file stall.h
 * \brief Gets training moving again when the objective's curvature is the obstacle.
 *
 * Curvature that is zero, negative or vanishing leaves a tree unable to split or move, which no
 * factor can cure. After such a stall, and only for as long as its cause lasts, each row's
 * curvature gets the floor |g| / r. No leaf can then exceed the radius r, which follows the length
 * of step that the loss turns out to allow.
 */
#ifndef XGBOOST_STEP_STALL_H_
#define XGBOOST_STEP_STALL_H_

#include "step_rule.h"  // for StepRule

namespace xgboost::step {
class StallRecovery : public StepRule {
 public:
  explicit StallRecovery(StepControl* control);

  /** @brief End a stall whose cause has gone. */
  void Begin(Step* step, linalg::Matrix<GradientPair> const& gpair) override;
  /** @brief During a stall, put the floor under the curvature. */
  void Steer(Step const& step, linalg::Matrix<GradientPair>* gpair) override;
  /** @brief Notice a new stall, or adjust the radius of the present one. */
  void Finish(Step* step) override;

 private:
  bool stalled_{false};
  /** @brief The share of this round's total curvature that the floor has added. */
  double floor_share_{0.0};
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_STALL_H_
