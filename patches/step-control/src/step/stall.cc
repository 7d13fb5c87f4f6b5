/**
 * Copyright 2027, XGBoost Contributors
 * \file stall.cc
 * \brief Gets training moving again after a stall.
 */
#include "stall.h"

#include <algorithm>  // for clamp, max, min

#include "../common/pass.h"  // for RunPass
#include "global_sum.h"      // for GlobalSum
#include "passes.h"          // for StandIn, SumCurvature
#include "slope.h"           // for Slope

namespace xgboost::step {
namespace {
constexpr double kMaxChange = 4.0;
// Keeps |g| / r, and the pairs once they are scaled up, within the range of a float.
constexpr double kMaxRadius = 1e18;
}  // namespace

bool LacksCurvature(Problem const& problem, linalg::Matrix<GradientPair> const& gpair,
                    bool stalled) {
  auto const* ctx = problem.Ctx();
  pass::SumCurvature sum{common::ForReading(ctx, *gpair.Data()), stalled ? 1e-4f : 0.0f};
  auto local = common::RunPass(ctx, gpair.Size(), sum);
  auto sums = GlobalSum(ctx, {local.grad, local.hess, local.flat_grad});
  // A sound curvature is comparable to the weight, as in squared error, or to the gradient, as in
  // log loss. One of the two holds however large the residuals, and however close the fit.
  auto weight = problem.SumOfWeights() * problem.NumOutputs();
  return sums[1] < 0.01 * std::min(sums[0], weight) || sums[2] > (stalled ? 1e-3 : 0.01) * sums[0];
}

double UseStandIn(Problem const& problem, double radius, linalg::Matrix<GradientPair>* gpair) {
  auto const* ctx = problem.Ctx();
  auto* pairs = common::ForWriting(ctx, gpair->Data(), gpair->Size());
  auto local = common::RunPass(ctx, gpair->Size(), pass::StandIn{pairs, radius});
  auto sums = GlobalSum(ctx, {local.GetGrad(), local.GetHess()});
  auto weight = problem.SumOfWeights() * problem.NumOutputs();
  if (sums[1] == 0) {
    return 0.0;
  }
  auto scale = std::max(1.0, weight / sums[1]);
  common::RunPass(ctx, gpair->Size(), pass::WriteStandIn{pairs, radius, scale});
  return 1.0 - sums[0] / sums[1];
}

double NextRadius(Step const& step, double radius, double share, double factor, double kept) {
  auto const& problem = step.problem;
  problem.NeedGradient(step.round.After(), true, &step.end);
  auto slope = [&](Evaluation const& at) {
    return Slope(problem.Ctx(), problem.Info(), at.gpair, step.round.Before(), step.round.After());
  };
  // With the right curvature, a fraction t of the Newton step takes away that fraction of the
  // slope. If it took away less, the radius is too short by the ratio.
  auto fraction = factor * step.tree_param.learning_rate;
  auto start = slope(step.start);
  auto lost = start < 0 ? 1.0 - slope(step.end) / start : 0.0;
  auto change = fraction > 0 && lost <= 0 ? kMaxChange : lost > 0 ? fraction / lost : 0.0;
  // A step that the guard had to cut was too long, however steep the slope where it stopped.
  change = std::min(change, kMaxChange * kept);
  // Once the objective's own curvature dominates, a longer radius would change nothing.
  change = std::clamp(change, 1 / kMaxChange, share > 0.1 ? kMaxChange : 1.0);
  return std::clamp(radius * change, 1 / kMaxRadius, kMaxRadius);
}
}  // namespace xgboost::step
