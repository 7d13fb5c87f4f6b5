/**
 * Copyright 2027, XGBoost Contributors
 * \file step_rule.h
 * \brief The interface through which a feature extends step control.
 */
#ifndef XGBOOST_STEP_STEP_RULE_H_
#define XGBOOST_STEP_STEP_RULE_H_

#include <vector>  // for vector

#include "step.h"  // for Mode, State, Step

namespace xgboost::step {
class StepControl;

/** @brief The functions that take a `Step` are called in the order in which they stand here. */
class StepRule {
 public:
  /**
   * @param modes The values of `step_control` that this rule adds.
   * @param state The names of the numbers that it keeps in `Step::state`. Each starts at 0.
   */
  StepRule(StepControl* control, std::vector<Mode> const& modes,
           std::vector<char const*> const& state);
  StepRule(StepRule const&) = delete;
  StepRule& operator=(StepRule const&) = delete;
  virtual ~StepRule() = default;

  /** @brief Whether the rule has to see rounds even under `step_control=none`. */
  [[nodiscard]] virtual bool Watches() const { return false; }
  /** @brief This round cannot be controlled. The rule may throw if it needs every round. */
  virtual void Skip(char const* /*reason*/) const {}

  /** @brief Look at the objective's own pairs, and set `steered` if `Steer` will change them. */
  virtual void Begin(Step*, linalg::Matrix<GradientPair> const&) {}
  /** @brief Change the pairs that the trees are grown on. */
  virtual void Steer(Step const&, linalg::Matrix<GradientPair>*) {}
  /** @brief Look at the trees as they were grown. */
  virtual void Inspect(Step const&) {}
  /** @brief Scale the trees before the guard sees them. */
  virtual void Damp(Step*) {}
  /** @brief The leaves are final. */
  virtual void Finish(Step*) {}
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_STEP_RULE_H_
