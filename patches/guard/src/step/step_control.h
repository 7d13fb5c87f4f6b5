/**
 * Copyright 2027, XGBoost Contributors
 * \file step_control.h
 * \brief The `step_control` parameter, which puts the guard into each round.
 */
#ifndef XGBOOST_STEP_STEP_CONTROL_H_
#define XGBOOST_STEP_STEP_CONTROL_H_

#include <optional>   // for optional
#include <set>        // for set
#include <string>     // for string
#include <typeindex>  // for type_index
#include <vector>     // for vector

#include "../common/utils.h"       // for Cleanup
#include "../data/matrix_stamp.h"  // for MatrixStamp
#include "../hooks/round_hook.h"   // for RoundHook
#include "builtin_problem.h"       // for BuiltinProblem
#include "step.h"                  // for Mode, State, Step
#include "step_rule.h"             // for StepRule

namespace xgboost::step {
/** @brief The section of the configuration that step control shares with its rules. */
inline constexpr char kConfigSection[] = "step_control_param";

class StepControl : public hooks::RoundHook {
 public:
  using RoundHook::RoundHook;

  /** @brief Train on `problem` in place of the learner's objective, while the result lives. */
  [[nodiscard]] common::Cleanup Use(Problem const* problem);

  // These are defined in step_config.cc.
  [[nodiscard]] hooks::Commit Configure(Args const& args, std::set<std::string>* used) override;
  void SaveConfig(hooks::GivenParams const& given, Json* learner) const override;
  void LoadConfig(Json const& learner, hooks::GivenParams* given) override;
  void SaveModel(Json* learner) const override;
  void LoadModel(Json const& learner) override;

  bool SupplyGradient(hooks::Round* round) override;
  void AfterGradient(hooks::Round* round) override;
  void AfterTrees(hooks::Round const& round, hooks::NewTrees* trees) override;
  void AfterRound(hooks::Round const& round) override;

 private:
  friend class StepRule;

  /** @brief What an evaluation was made on. It can be used again only if both are the same. */
  struct Origin {
    data::MatrixStamp data;
    std::type_index kind_of_problem;
  };

  [[nodiscard]] Mode FindMode(Args const& args, Mode mode) const;
  [[nodiscard]] Problem const& GetProblem() const { return external_ ? *external_ : *builtin_; }
  /** @brief Go on without step control, or fail if the user has asked for it. */
  void Skip(hooks::Round const& round, char const* reason) const;
  void Control(Step* step) const;
  /** @brief Do not let the next round use the evaluation at the end of the last one. */
  void ForgetEnd();

  std::vector<Mode> modes_{{"guard", true, true}, {"none", false, false}};
  std::vector<StepRule*> rules_;
  Mode mode_{modes_.front()};
  State state_;

  // These are valid only during a round.
  Problem const* external_{nullptr};
  std::optional<BuiltinProblem> builtin_;
  std::optional<Step> step_;
  /** @brief Whether `start_` has a copy of the gradient, as the learner's will be overwritten. */
  bool copied_gradient_{false};

  Evaluation start_;
  /** @brief At the end of the last round. It starts the next if nothing has changed meanwhile. */
  Evaluation end_;
  /** @brief It is set if `end_` has anything to offer, which is the same on every worker. */
  std::optional<Origin> end_origin_;
  ProbeBuffers buffers_;
  KinkMemory kinks_;
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_STEP_CONTROL_H_
