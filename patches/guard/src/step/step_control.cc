/**
 * Copyright 2027, XGBoost Contributors
 * \file step_control.cc
 * \brief The course of a round under step control.
 */
#include "step_control.h"

#include <algorithm>  // for none_of
#include <utility>    // for exchange, swap

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "guard.h"                           // for ClampLeaves, Guard, LeavesProveDescent

namespace xgboost::step {
namespace {
/** @brief Why the rounds of this booster cannot be controlled, or null if they can. */
char const* Obstacle(BoosterTraits const& booster) {
  if (!booster.tree_param) {
    return "the linear booster, which has no trees to scale";
  }
  if (booster.rewrites_trees) {
    return "`process_type=update`, which adds no trees";
  }
  return booster.has_dropout ? "dropout, which rescales earlier trees as well" : nullptr;
}
}  // namespace

StepRule::StepRule(StepControl* control, std::vector<Mode> const& modes,
                   std::vector<char const*> const& state) {
  control->rules_.push_back(this);
  control->modes_.insert(control->modes_.cend(), modes.cbegin(), modes.cend());
  for (auto const* name : state) {
    control->state_[name] = 0.0;
  }
}

common::Cleanup StepControl::Use(Problem const* problem) {
  external_ = problem;
  return common::MakeCleanup([this] { external_ = nullptr; });
}

void StepControl::Skip(hooks::Round const& round, char const* reason) const {
  if (mode_.scales && round.Given().Has("step_control")) {
    LOG(FATAL) << "`step_control=" << mode_.name << "` does not apply to " << reason
               << ". Leave it unset, or set it to `none`.";
  }
  for (auto const* rule : rules_) {
    rule->Skip(reason);
  }
}

void StepControl::ForgetEnd() {
  // The origin itself stays, since other workers may have kept theirs and will ask about ours.
  if (end_origin_) {
    end_origin_->data = {};
  }
}

bool StepControl::SupplyGradient(hooks::Round* round) {
  builtin_.emplace(*round, round->traits.loss);
  auto const& problem = this->GetProblem();
  auto origin = std::exchange(end_origin_, std::nullopt);
  auto reusable = origin && origin->data.Matches(round->train) &&
                  origin->kind_of_problem == typeid(problem) && problem.IsUnchanged();
  // An evaluation is a collective call, so either all workers make it or none does.
  if (origin && collective::SumOverWorkers(round->ctx, !reusable) == 0) {
    std::swap(start_, end_);
  } else {
    start_.Clear();
  }
  end_.Clear();

  // The learner's buffer goes back and forth, so that a plain round needs no second one.
  auto& gpair = round->gradient->gpair;
  if (!start_.has_gradient) {
    std::swap(start_.gpair, gpair);
  }
  problem.NeedGradient(*round->margins, false, &start_);
  // On the CPU, a gradient that is not finite shows in the leaves, but the GPU rounds it to an
  // integer. An objective with certified steps always gives finite pairs.
  if (round->ctx->IsCUDA() && mode_.scales && problem.Shape().exact && !problem.Shape().certified) {
    problem.ScanFinite(&start_);
  }
  problem.CheckFinite(start_);
  std::swap(start_.gpair, gpair);
  return true;
}

void StepControl::AfterGradient(hooks::Round* round) {
  step_.reset();
  if (!round->margins) {
    this->Skip(*round, "gradients handed to `boost`, which come with no objective to ask");
    return this->ForgetEnd();
  }
  auto watches = [](StepRule const* rule) { return rule->Watches(); };
  if (!mode_.scales && std::none_of(rules_.cbegin(), rules_.cend(), watches)) {
    return;
  }
  auto const& problem = this->GetProblem();
  auto const* obstacle = Obstacle(round->booster_traits);
  if (obstacle || (obstacle = problem.Obstacle())) {
    return this->Skip(*round, obstacle);
  }

  round->edits_trees = true;
  auto& gpair = round->gradient->gpair;
  auto& step = step_.emplace(Step{problem, mode_, *round->booster_traits.tree_param, state_, start_,
                                  end_, &buffers_, &kinks_});
  for (auto* rule : rules_) {
    rule->Begin(&step, gpair);
  }
  if (!mode_.guards || !problem.Shape().has_kinks) {
    kinks_.Forget();
  }
  step.steered |= kinks_.Active();

  // The objective's own gradient is needed once the trees are grown. Sampling overwrites it too.
  copied_gradient_ = step.steered || step.tree_param.subsample < 1.0f;
  if (copied_gradient_) {
    start_.gpair.SetDevice(gpair.Device());
    start_.gpair.Reshape(gpair.Shape());
    start_.gpair.Data()->Copy(*gpair.Data());
  }
  if (kinks_.Active()) {
    kinks_.Apply(round->ctx, &gpair);
  }
  for (auto* rule : rules_) {
    rule->Steer(step, &gpair);
  }
}

void StepControl::Control(Step* step) const {
  ClampLeaves(*step, mode_.guards ? step->problem.Shape().certified : std::nullopt);
  for (auto* rule : rules_) {
    rule->Damp(step);
  }
  if (mode_.guards &&
      !(step->proved ? *step->proved : !step->steered && LeavesProveDescent(*step))) {
    step->guard = Guard(step);
    step->factor *= step->guard.factor;
  }
}

void StepControl::AfterTrees(hooks::Round const& round, hooks::NewTrees* trees) {
  if (!step_) {
    return;
  }
  if (!trees->HasPositions()) {
    return this->Skip(round, "an updater that does not report the leaf of each row");
  }
  auto exchange_gradient = [&] {
    if (!copied_gradient_) {
      std::swap(start_.gpair, round.gradient->gpair);
    }
  };
  exchange_gradient();
  step_->trees = trees;
  for (auto* rule : rules_) {
    rule->Inspect(*step_);
  }
  if (mode_.scales) {
    this->Control(&*step_);
  }
  for (auto* rule : rules_) {
    rule->Finish(&*step_);
  }
  exchange_gradient();
}

void StepControl::AfterRound(hooks::Round const& round) {
  if (!step_) {
    return;
  }
  state_ = step_->state;
  if (mode_.guards && (end_.has_gradient || end_.loss)) {
    end_origin_ = {data::MatrixStamp{round.train}, typeid(step_->problem)};
  }
  if (round.margins_are_shifted) {
    this->ForgetEnd();  // With the shift moved into the trees, the margins are rounded differently.
  }
}
}  // namespace xgboost::step
