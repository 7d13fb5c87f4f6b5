/**
 * Copyright 2027, XGBoost Contributors
 * \file custom_problem.cc
 * \brief The problem of an objective that is the caller's own function.
 */
#include "custom_problem.h"

#include <cmath>    // for abs, isfinite
#include <numeric>  // for reduce

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "slope.h"                           // for Slope
#include "step.h"                            // for Step

namespace xgboost::step {
namespace {
// Rounding, in the margins or in the objective, can raise a loss by this share of itself.
constexpr double kRoundingRise = 1e-6;
// A loss counts as quadratic along a step if its slope is this close to a straight line.
constexpr double kLinearSlopeTolerance = 0.01;

/** @brief Next to nothing is known of the caller's loss, so assume the worst. */
ProblemShape CautiousShape() {
  ProblemShape shape;
  shape.terms = obj::LossTerms::kRows;  // The guard checks this guess on the total.
  shape.convex = false;
  shape.can_stall = true;
  shape.has_kinks = true;
  return shape;
}
}  // namespace

CustomProblem::CustomProblem(hooks::Round const& round, CustomObjective const& objective)
    : Problem{round, CautiousShape()}, objective_{objective} {}

char const* CustomProblem::Obstacle() const {
  // An empty worker does not know of the groups, so it has to ask the others.
  return collective::SumOverWorkers(this->Ctx(), this->Info().IsRanking()) != 0
             ? "a custom objective on query groups, which need not be the gradient of a loss"
             : nullptr;
}

void CustomProblem::NeedGradient(HostDeviceVector<float> const& margins, bool,
                                 Evaluation* at) const {
  if (at->has_gradient) {
    return;
  }
  objective_.evaluate(margins, at);
  at->has_gradient = true;
  if (at->row_losses) {
    auto const& losses = at->row_losses->ConstHostVector();
    at->loss = collective::SumOverWorkers(this->Ctx(), std::reduce(losses.cbegin(), losses.cend()));
    at->finite = std::isfinite(*at->loss);
  }
  this->ScanFinite(at);
}

double CustomProblem::NeedLoss(HostDeviceVector<float> const& margins, Evaluation* at) const {
  this->NeedGradient(margins, true, at);
  return at->loss.value();
}

void CustomProblem::CheckRow(Evaluation const& at, std::size_t row) const {
  if (at.row_losses && !std::isfinite(at.row_losses->ConstHostVector().at(row))) {
    LOG(FATAL) << "The custom objective returned a loss of "
               << at.row_losses->ConstHostVector().at(row) << " at row " << row
               << ". It must be finite.";
  }
}

/** @brief Whether the slopes along the round leave no clear sign that the loss has risen. */
bool CustomProblem::SlopesSuggestDescent(Step const& step) const {
  auto& trees = *step.trees;
  if (Slope(this->Ctx(), this->Info(), step.end.gpair, trees.Before(), trees.After()) <= 0) {
    return true;
  }
  // Tiny leaves are lost in the rounding of the margins, so measure again along the leaves.
  auto probe = step.MakeProbe(false);
  auto end = probe.Slopes(step.end.gpair).front();
  if (end <= 0) {
    return true;
  }
  auto middle = this->At(&probe, {0.5}, {true}).front();
  // A convex loss changes by at most (middle + end) / 2, and a quadratic one by exactly `middle`.
  auto start = probe.Slopes(step.start.gpair).front();
  auto is_quadratic =
      std::abs(middle - (start + end) / 2) <= kLinearSlopeTolerance * std::abs(start);
  return middle + end <= 0 || (is_quadratic && middle <= 0);
}

bool CustomProblem::Descends(Step const& step) const {
  this->NeedGradient(step.trees->After(), true, &step.end);
  if (!step.end.finite || !this->HasLoss(step.start)) {
    return step.end.finite && this->SlopesSuggestDescent(step);
  }
  auto start = step.start.loss.value();
  auto end = step.end.loss.value();
  if (end > start && end - start <= kRoundingRise * std::abs(start)) {
    // The slope tells whether so small a rise is real.
    return step.MakeProbe(false).Slopes(step.end.gpair).front() <= 0;
  }
  return end <= start;
}

PerPart CustomProblem::AtStart(Probe* probe, Evaluation const& start) const {
  return this->HasLoss(start) ? probe->SumRows(start.row_losses.value())
                              : PerPart(probe->GetParts().count, 0.0);
}

PerPart CustomProblem::AtEnd(Probe* probe, Evaluation const& end) const {
  auto values = end.row_losses ? probe->SumRows(*end.row_losses) : probe->Slopes(end.gpair);
  for (auto& value : values) {
    value = std::isfinite(value) ? value : common::simd::kInf;
  }
  return values;
}

PerPart CustomProblem::At(Probe* probe, PerPart const& factors, std::vector<bool> const&) const {
  return this->AtEnd(probe, probe->EvaluateAt(factors));
}
}  // namespace xgboost::step
