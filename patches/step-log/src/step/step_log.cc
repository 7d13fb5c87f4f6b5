/**
 * Copyright 2027, XGBoost Contributors
 * \file step_log.cc
 * \brief Records the step of each round.
 */
#include "step_log.h"

#include <dmlc/registry.h>

#include <cmath>  // for abs, sqrt

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../common/pass.h"                  // for RunPass

namespace xgboost::step {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(step_log_cuda);
#endif

void StepLog::Skip(char const* reason) const {
  if (recording_) {
    LOG(FATAL) << "There are no steps to record for " << reason << ".";
  }
}

void StepLog::Inspect(Step const& step) {
  current_ = {};
  if (!recording_) {
    return;
  }
  current_.delta = std::sqrt(std::abs(UnitSlopes(step, step.MakeProbe(false)).front()));
  auto const* ctx = step.problem.Ctx();
  auto const& pairs = *step.start.gpair.Data();
  auto full_step = collective::SumOverWorkers(
      ctx, common::RunPass(ctx, pairs.Size(), FullStep{common::ForReading(ctx, pairs)}));
  current_.cosine = full_step > 0 ? current_.delta / std::sqrt(full_step) : Record::kNone;
}

void StepLog::Finish(Step* step) {
  if (!recording_) {
    return;
  }
  current_.alpha = step->factor;
  current_.trials = step->guard.trials;
  if (auto const& damped = aicn_->LastOutcome()) {
    current_.cubic_constant = damped->cubic_constant;
    current_.trials += damped->trials;
  }
  auto const& problem = step->problem;
  if (problem.HasLoss(step->start)) {
    current_.loss = problem.NeedLoss(step->trees->After(), &step->end) / problem.SumOfWeights();
  }
}

void StepLog::AfterRound(hooks::Round const&) {
  if (recording_) {
    records_.push_back(current_);
  }
}
}  // namespace xgboost::step
