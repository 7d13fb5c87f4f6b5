/**
 * Copyright 2027, XGBoost Contributors
 * \file aicn_rule.cc
 * \brief Applies the damping rules of aicn.h to the trees of a round.
 */
#include "aicn_rule.h"

#include <algorithm>   // for transform
#include <cmath>       // for abs, isfinite, sqrt
#include <functional>  // for minus
#include <vector>      // for vector

#include "guard.h"         // for OverallFactor
#include "step_control.h"  // for kConfigSection

namespace xgboost::step {
DMLC_REGISTER_PARAMETER(AicnParam);

namespace {
constexpr char kFixedMode[] = "aicn";
constexpr char kAdaptiveMode[] = "ada_aicn";
// The adapted C is used only while the parameter still has the value that it was adapted from.
constexpr char kAdapted[] = "cubic_constant";
constexpr char kAdaptedFrom[] = "adapted_from";
// The relative change of a loss that rounding can hide, with exact margins and with rounded ones.
constexpr double kExactResolution = 1e-13;
constexpr double kRoundedResolution = 1e-9;

AicnParam Checked(AicnParam const& param) {
  if (!(std::isfinite(param.cubic_constant) && param.cubic_constant > 0)) {
    LOG(FATAL) << "`cubic_constant` must be finite and greater than 0. Got " << param.cubic_constant
               << ".";
  }
  return param;
}
}  // namespace

PerPart UnitSlopes(Step const& step, Probe const& probe) {
  auto slopes = probe.Slopes(step.start.gpair);
  auto eta = step.tree_param.learning_rate;
  for (auto& slope : slopes) {
    slope = eta == 0 ? 0.0 : slope / eta;
  }
  return slopes;
}

AicnRule::AicnRule(hooks::RoundHooks* hooks, StepControl* control)
    : RoundHook{hooks},
      StepRule{control,
               {{kFixedMode, true, false}, {kAdaptiveMode, true, true}},
               {kAdapted, kAdaptedFrom}} {}

hooks::Commit AicnRule::Configure(Args const& args, std::set<std::string>* used) {
  return [this, param = Checked(hooks::Updated(param_, args, used))] { param_ = param; };
}

void AicnRule::SaveConfig(hooks::GivenParams const&, Json* learner) const {
  hooks::SaveSection(kConfigSection, hooks::ValuesOf(param_), learner);
}

void AicnRule::LoadConfig(Json const& learner, hooks::GivenParams*) {
  param_ = Checked(hooks::Updated(AicnParam{}, hooks::LoadSection(kConfigSection, learner)));
}

void AicnRule::Begin(Step* step, linalg::Matrix<GradientPair> const&) {
  outcome_.reset();
  if (step->mode.name == kAdaptiveMode && !step->problem.HasLoss(step->start)) {
    LOG(FATAL) << "`step_control=ada_aicn` needs the loss. Have the custom objective return "
                  "`(grad, hess, loss)`, or use `aicn` or `guard`.";
  }
}

AdaptiveStep AicnRule::AdaptTo(Step* step, Probe* probe, PerPart const& slopes) const {
  // The test compares a loss with its own slope, so it needs the loss that the gradient is from.
  auto smoothed = step->problem.Smoothed(step->trees->Before());
  auto const& problem = smoothed ? *smoothed : step->problem;
  auto start = problem.AtStart(probe, step->start);
  auto resolution = start;
  for (auto& value : resolution) {
    value = std::abs(value) * (problem.Shape().exact ? kExactResolution : kRoundedResolution);
  }
  double eta = step->tree_param.learning_rate;
  auto change = [&](PerPart factors, std::vector<bool> const& open) {
    for (auto& factor : factors) {
      factor /= eta;  // The rule tests the step before its learning rate.
    }
    auto losses = problem.At(probe, factors, open);
    std::transform(losses.cbegin(), losses.cend(), start.cbegin(), losses.begin(), std::minus{});
    return losses;
  };

  auto& state = step->state;
  auto is_adapted = state.at(kAdaptedFrom) == param_.cubic_constant;
  auto result =
      Adapt(is_adapted ? state.at(kAdapted) : param_.cubic_constant, slopes, resolution, change);
  state.at(kAdapted) = result.next_cubic_constant;
  state.at(kAdaptedFrom) = param_.cubic_constant;
  return result;
}

void AicnRule::Damp(Step* step) {
  if (step->mode.name != kFixedMode && step->mode.name != kAdaptiveMode) {
    return;
  }
  auto probe = step->MakeProbe(param_.step_scope == Scope::kLeaf && step->SeparatesOverLeaves());
  auto slopes = UnitSlopes(*step, probe);
  PerPart alphas;
  if (step->mode.name == kFixedMode) {
    for (auto slope : slopes) {
      alphas.push_back(Damping(param_.cubic_constant, std::sqrt(std::abs(slope))));
    }
    outcome_ = {param_.cubic_constant, 0};
  } else {
    auto result = this->AdaptTo(step, &probe, slopes);
    alphas = result.alphas;
    outcome_ = {result.cubic_constant, result.trials};
    // If a step lowers a convex loss, so does any fraction of it. A loss with kinks still goes to
    // the guard, which has to remember them.
    auto const& shape = step->problem.Shape();
    step->proved = result.accepted && shape.convex && !shape.is_smoothed && !shape.has_kinks &&
                   step->tree_param.learning_rate <= 1;
  }
  step->Scale(alphas);
  step->factor = OverallFactor(alphas, slopes);
}
}  // namespace xgboost::step
