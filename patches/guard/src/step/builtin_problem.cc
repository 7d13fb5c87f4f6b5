/**
 * Copyright 2027, XGBoost Contributors
 * \file builtin_problem.cc
 * \brief The problem of an objective that declares its loss among its traits.
 */
#include "builtin_problem.h"

#include <utility>  // for move

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "slope.h"                           // for Slope
#include "step.h"                            // for Step

namespace xgboost::step {
BuiltinProblem::BuiltinProblem(hooks::Round const& round, obj::LossPtr loss)
    : Problem{round, loss ? ProblemShape{loss->Shape(), true} : ProblemShape{}},
      loss_{std::move(loss)} {}

char const* BuiltinProblem::Obstacle() const {
  return loss_ ? nullptr : "ranking, or any objective that has no loss to evaluate";
}

void BuiltinProblem::NeedGradient(HostDeviceVector<float> const& margins, bool ahead,
                                  Evaluation* at) const {
  if (!at->has_gradient) {
    at->gpair.Reshape(this->Info().num_row_, this->NumOutputs());
    round_.objective->GetGradient(margins, this->Info(), round_.iter + ahead, &at->gpair);
    at->has_gradient = true;
  }
}

double BuiltinProblem::NeedLoss(HostDeviceVector<float> const& margins, Evaluation* at) const {
  if (!at->loss) {
    auto local = loss_->Evaluate(this->Ctx(), this->Info(), this->PointAt(margins), nullptr);
    at->loss = collective::SumOverWorkers(this->Ctx(), local);
  }
  return *at->loss;
}

bool BuiltinProblem::Descends(Step const& step) const {
  auto const& before = step.trees->Before();
  auto const& after = step.trees->After();
  auto const& shape = this->Shape();
  if (shape.convex && !shape.is_smoothed) {
    this->NeedGradient(after, true, &step.end);
    if (Slope(this->Ctx(), this->Info(), step.end.gpair, before, after,
              shape.exact_gradient_limit) <= 0) {
      return true;
    }
  }
  auto start = this->NeedLoss(before, &step.start);
  return this->NeedLoss(after, &step.end) <= start;
}

PerPart BuiltinProblem::AtStart(Probe* probe, Evaluation const&) const {
  return probe->LossesAtStart(*loss_);
}

PerPart BuiltinProblem::AtEnd(Probe* probe, Evaluation const&) const {
  // This takes the step in double precision, and so clears a round that only rounding made rise.
  auto n_parts = probe->GetParts().count;
  return this->At(probe, PerPart(n_parts, 1.0), std::vector<bool>(n_parts, true));
}

PerPart BuiltinProblem::At(Probe* probe, PerPart const& factors,
                           std::vector<bool> const& open) const {
  return probe->LossesAt(*loss_, factors, open);
}

std::unique_ptr<Problem> BuiltinProblem::Smoothed(HostDeviceVector<float> const& margins) const {
  auto smooth = loss_->Smoothed(this->Ctx(), this->Info(), this->PointAt(margins));
  return smooth ? std::make_unique<BuiltinProblem>(round_, std::move(smooth)) : nullptr;
}
}  // namespace xgboost::step
