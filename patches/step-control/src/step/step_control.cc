/**
 * Copyright 2027, XGBoost Contributors
 * \file step_control.cc
 * \brief One round under step control.
 */
#include "step_control.h"

#include <algorithm>  // for transform
#include <cmath>      // for abs, sqrt
#include <numeric>    // for accumulate

#include "../common/pass.h"  // for RunPass
#include "../gbm/gbtree.h"   // for GBTree
#include "global_sum.h"      // for GlobalSum
#include "passes.h"          // for AddRidge, FullStep
#include "stall.h"           // for LacksCurvature, NextRadius, UseStandIn

namespace xgboost::step {
namespace {
/** @brief Why rounds of this booster on this problem cannot be controlled, or null. */
char const* Obstacle(Problem const& problem, gbm::GBTree const* booster) {
  if (!booster) {
    return "the linear booster, which has no trees to scale";
  }
  if (booster->GetTrainParam().process_type == TreeProcessType::kUpdate) {
    return "`process_type=update`, which adds no trees";
  }
  if (booster->GetDartParam().HasDropout()) {
    return "dropout, which rescales earlier trees as well";
  }
  if (!problem.Custom()) {
    return problem.BuiltinLoss() ? nullptr
                                 : "ranking, or any objective that has no loss to evaluate";
  }
  // An empty worker does not know of the groups.
  return GlobalSum(problem.Ctx(), problem.Info().IsRanking()) != 0
             ? "a custom objective on query groups, which need not be the gradient of a loss"
             : nullptr;
}

void AddRidge(Context const* ctx, MetaInfo const& info, float ridge,
              linalg::Matrix<GradientPair>* gpair) {
  if (ridge == 0) {
    return;
  }
  HostDeviceVector<bst_group_t> const groups{info.group_ptr_};
  pass::AddRidge add{common::ForWriting(ctx, gpair->Data(), gpair->Size()),
                     gpair->Shape(1),
                     ridge,
                     common::WeightsForReading(ctx, info.weights_),
                     {common::ForReading(ctx, groups), groups.Size()}};
  common::RunPass(ctx, gpair->Shape(0), add);
}

/** @brief The slopes of the round before its learning rate, which are -delta^2 for Newton steps. */
PerPart UnitSlopes(Step const& step, Probe const& probe) {
  auto slopes = probe.Slopes(step.start.gpair);
  auto eta = step.tree_param.learning_rate;
  for (auto& slope : slopes) {
    slope = eta == 0 ? 0.0 : slope / eta;
  }
  return slopes;
}

/** @brief Fill in what the record says about the round as grown. */
void Describe(Step const& step, Record* record) {
  Probe probe{step.problem, step.round, false, step.buffers};
  record->delta = std::sqrt(std::abs(UnitSlopes(step, probe).front()));
  auto const* ctx = step.problem.Ctx();
  auto const& pairs = *step.start.gpair.Data();
  auto full_step = GlobalSum(
      ctx, common::RunPass(ctx, pairs.Size(), pass::FullStep{common::ForReading(ctx, pairs)}));
  record->cosine = full_step > 0 ? record->delta / std::sqrt(full_step) : Record::kNone;
}
}  // namespace

void StepControl::RefuseIfRequested(char const* reason) const {
  if (requested_ && param_.step_control != Mode::kNone) {
    LOG(FATAL) << "`step_control=" << param_.__DICT__().at("step_control") << "` does not apply to "
               << reason << ". Leave it unset, or set it to `none`.";
  }
  if (recording_) {
    LOG(FATAL) << "There are no steps to record for " << reason << ".";
  }
}

void StepControl::PrepareGiven(Context const* ctx, MetaInfo const& info,
                               GradientContainer* gradient) {
  this->RefuseIfRequested("gradients handed to `boost`, which come with no objective to ask");
  this->Forget();
  AddRidge(ctx, info, param_.hessian_ridge, &gradient->gpair);
}

void StepControl::GetGradient(Problem const& problem, HostDeviceVector<float> const& margins,
                              GradientContainer* out) {
  auto const* custom = problem.Custom();
  auto reusable = ahead_data_.lock() == problem.Data() &&
                  ahead_version_ == problem.Info().Version() &&
                  ahead_is_custom_ == (custom != nullptr) && (!custom || custom->unchanged);
  // An evaluation is a collective call, so either all workers make it or none does.
  if (ahead_pending_ && GlobalSum(problem.Ctx(), !reusable) == 0) {
    std::swap(start_, end_);
  } else {
    start_.Clear();
  }
  ahead_pending_ = false;
  end_.Clear();

  // The learner's buffer goes back and forth, so that a plain round needs no second one.
  if (!start_.has_gradient) {
    std::swap(start_.gpair, out->gpair);
  }
  problem.NeedGradient(margins, false, &start_);
  // On the CPU a gradient that is not finite shows in the leaves. The GPU rounds it to an integer.
  // Certified steps come from pairs that are always finite.
  if (problem.Ctx()->IsCUDA() && param_.step_control != Mode::kNone && problem.BuiltinLoss() &&
      !problem.Traits().certified) {
    problem.ScanFinite(&start_);
  }
  problem.CheckFinite(start_);
  std::swap(start_.gpair, out->gpair);
  AddRidge(problem.Ctx(), problem.Info(), param_.hessian_ridge, &out->gpair);
}

bool StepControl::Damp(Step* step, State* state, Record* record) const {
  auto const& problem = step->problem;
  auto by_leaf = param_.step_scope == Scope::kLeaf && step->SeparatesOverLeaves();
  Probe probe{problem, step->round, by_leaf, step->buffers};
  auto slopes = UnitSlopes(*step, probe);

  if (param_.step_control == Mode::kAicn) {
    PerPart alphas;
    for (auto slope : slopes) {
      alphas.push_back(Damping(param_.cubic_constant, std::sqrt(std::abs(slope))));
    }
    step->Scale(alphas);
    record->alpha = OverallFactor(alphas, slopes);
    record->cubic_constant = param_.cubic_constant;
    return false;
  }

  auto traits = problem.Traits();
  auto loss = problem.BuiltinLoss();
  if (traits.has_stand_in) {
    loss = loss->StandIn(problem.Ctx(), problem.Info(), problem.PointAt(step->round.Before()));
  }
  auto start = probe.LossesAtStart(loss.get(), step->start);
  // A custom objective sees margins in single precision.
  auto resolution = start;
  for (auto& value : resolution) {
    value = std::abs(value) * (loss ? 1e-13 : 1e-9);
  }
  double eta = step->tree_param.learning_rate;
  auto change = [&](PerPart factors, std::vector<bool> const& open) {
    for (auto& factor : factors) {
      factor /= eta;  // The rule tests the step before its learning rate.
    }
    auto losses = probe.LossesAt(loss.get(), factors, open);
    std::transform(losses.cbegin(), losses.cend(), start.cbegin(), losses.begin(), std::minus{});
    return losses;
  };
  auto adapted = state->adapted_from == param_.cubic_constant;
  auto result =
      Adapt(adapted ? state->cubic_constant : param_.cubic_constant, slopes, resolution, change);

  step->Scale(result.alphas);
  state->cubic_constant = result.next_cubic_constant;
  state->adapted_from = param_.cubic_constant;
  record->alpha = OverallFactor(result.alphas, slopes);
  record->cubic_constant = result.cubic_constant;
  record->trials = result.trials;
  // A convex loss that a step lowers is lowered by any fraction of it. At a kink, the guard has
  // more to learn.
  return result.accepted && traits.convex && !traits.has_stand_in && !traits.has_kinks && eta <= 1;
}

void StepControl::Control(Step* step, double stand_in_share, State* state, Record* record) const {
  auto traits = step->problem.Traits();
  auto stalled = state->radius != 0 && this->Guards();
  ClampLeaves(*step, this->Guards() ? traits.certified : std::nullopt);

  auto proved = param_.step_control == Mode::kGuard ? !stalled && LeavesProveDescent(*step)
                                                    : this->Damp(step, state, record);
  if (!this->Guards()) {
    return;
  }
  auto guard = proved ? GuardResult{} : Guard(step);
  record->alpha *= guard.factor;
  record->trials += guard.trials;

  if (stalled) {
    state->radius = NextRadius(*step, state->radius, stand_in_share, record->alpha, guard.factor);
  } else if (traits.can_stall && (guard.acted || !step->round.HasSplit()) &&
             LacksCurvature(step->problem, step->start.gpair, false)) {
    state->radius = 1.0;
  }
}

void StepControl::Boost(Problem const& problem, HostDeviceVector<float> const& margins,
                        GradientContainer* gradient, GradientBooster* booster) {
  auto* trees = dynamic_cast<gbm::GBTree*>(booster);
  auto wanted = param_.step_control != Mode::kNone || recording_;
  auto const* obstacle = wanted ? Obstacle(problem, trees) : nullptr;
  if (obstacle) {
    this->RefuseIfRequested(obstacle);
  }
  if (obstacle || !wanted) {
    return booster->DoBoost(problem.Data(), gradient, problem.Builtin());
  }
  if (param_.step_control == Mode::kAdaAicn && problem.Custom() && !start_.loss) {
    LOG(FATAL) << "`step_control=ada_aicn` needs the loss. Have the custom objective return "
                  "`(grad, hess, loss)`, or use `aicn` or `guard`.";
  }

  // The state changes only once the round is in the model, as a custom objective may throw.
  auto state = state_;
  auto stalled = this->Guards() && state.radius != 0;
  if (stalled && !(problem.Traits().can_stall && LacksCurvature(problem, gradient->gpair, true))) {
    stalled = false;
    state.radius = 0;
  }
  if (!this->Guards() || !problem.Traits().has_kinks) {
    kinks_.Forget();
  }
  // The true gradient is needed after the trees are grown. Sampling overwrites it.
  auto const& tree_param = trees->GetTreeParam();
  auto keep_copy = stalled || kinks_.Active() || tree_param.subsample < 1.0f;
  if (keep_copy) {
    start_.gpair.SetDevice(gradient->gpair.Device());
    start_.gpair.Reshape(gradient->gpair.Shape());
    start_.gpair.Data()->Copy(*gradient->gpair.Data());
  }
  if (kinks_.Active()) {
    kinks_.Apply(problem.Ctx(), &gradient->gpair);
  }
  auto share = stalled ? UseStandIn(problem, state.radius, &gradient->gpair) : 0.0;

  Record record;
  trees->BoostRound(problem.Data(), gradient, [&](GrownTrees const& grown) {
    if (!grown.HasPositions(problem.Info().num_row_)) {
      this->RefuseIfRequested("an updater that does not report the leaf of each row");
      return false;
    }
    if (!keep_copy) {
      std::swap(start_.gpair, gradient->gpair);
    }
    Round round{problem.Ctx(), grown, margins, problem.NumOutputs()};
    Step step{problem, tree_param, round, start_, end_, &buffers_, &kinks_};
    if (recording_) {
      Describe(step, &record);
    }
    if (param_.step_control != Mode::kNone) {
      this->Control(&step, share, &state, &record);
    }
    if (recording_ && (!problem.Custom() || start_.loss)) {
      record.loss = problem.NeedLoss(round.After(), &end_).value() / problem.SumOfWeights();
    }
    if (!keep_copy) {
      std::swap(start_.gpair, gradient->gpair);
    }
    round.After();
    return true;
  });

  state_ = state;
  if (recording_) {
    records_.push_back(record);
  }
  ahead_pending_ = this->Guards() && (end_.has_gradient || end_.loss);
  ahead_data_ = problem.Data();
  ahead_version_ = problem.Info().Version();
  ahead_is_custom_ = problem.Custom() != nullptr;
}
}  // namespace xgboost::step
