/**
 * Copyright 2027, XGBoost Contributors
 * \file aicn_rule.h
 * \brief The modes `aicn` and `ada_aicn` of step control, and their parameters.
 */
#ifndef XGBOOST_STEP_AICN_RULE_H_
#define XGBOOST_STEP_AICN_RULE_H_

#include <cstdint>   // for int32_t
#include <optional>  // for optional
#include <set>       // for set
#include <string>    // for string

#include "../hooks/round_hook.h"  // for RoundHook
#include "aicn.h"                 // for AdaptiveStep
#include "step_rule.h"            // for StepRule
#include "xgboost/parameter.h"    // for XGBoostParameter

namespace xgboost::step {
enum class Scope : int { kTree = 0, kLeaf = 1 };
}  // namespace xgboost::step

DECLARE_FIELD_ENUM_CLASS(xgboost::step::Scope);

namespace xgboost::step {
struct AicnParam : public XGBoostParameter<AicnParam> {
  Scope step_scope{Scope::kTree};
  double cubic_constant{10.0};

  DMLC_DECLARE_PARAMETER(AicnParam) {
    DMLC_DECLARE_FIELD(step_scope)
        .set_default(Scope::kTree)
        .add_enum("tree", Scope::kTree)
        .add_enum("leaf", Scope::kLeaf)
        .describe("Whether AICN takes one factor for the round, or one for each leaf.");
    DMLC_DECLARE_FIELD(cubic_constant)
        .set_default(10.0)
        .describe("The constant C of AICN, and its first value in the adaptive rule.");
  }
};

/** @brief The slopes of the round before its learning rate, which are -delta^2 for Newton steps. */
[[nodiscard]] PerPart UnitSlopes(Step const& step, Probe const& probe);

class AicnRule : public hooks::RoundHook, public StepRule {
 public:
  /** @brief What the rule did in a round. */
  struct Outcome {
    /** @brief The constant C, or the median of those that the leaves accepted. */
    double cubic_constant;
    std::int32_t trials;
  };

  AicnRule(hooks::RoundHooks* hooks, StepControl* control);

  [[nodiscard]] hooks::Commit Configure(Args const& args, std::set<std::string>* used) override;
  void SaveConfig(hooks::GivenParams const&, Json* learner) const override;
  void LoadConfig(Json const& learner, hooks::GivenParams*) override;

  void Begin(Step* step, linalg::Matrix<GradientPair> const&) override;
  void Damp(Step* step) override;
  /** @brief It is empty unless the latest round was in one of the two modes. */
  [[nodiscard]] std::optional<Outcome> const& LastOutcome() const { return outcome_; }

 private:
  AdaptiveStep AdaptTo(Step* step, Probe* probe, PerPart const& slopes) const;

  AicnParam param_;
  std::optional<Outcome> outcome_;
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_AICN_RULE_H_
