/**
 * Copyright 2027, XGBoost Contributors
 * \file stall.cc
 * \brief Gets training moving again after a stall.
 */
#include "stall.h"

#include <algorithm>  // for clamp, max, min
#include <cmath>      // for abs

#include "global_sum.h"  // for GlobalSum
#include "slope.h"       // for Slope

namespace xgboost::step {
namespace {
constexpr double kMaxChange = 4.0;
// Keeps |g| / r, and the pairs once they are scaled up, within the range of a float.
constexpr double kMaxRadius = 1e18;
}  // namespace

bool LacksCurvature(Problem const& problem, linalg::Matrix<GradientPair> const& gpair,
                    bool stalled) {
  auto flat = stalled ? 1e-4f : 0.0f;
  double grad = 0;
  double hess = 0;
  double flat_grad = 0;
  for (auto const& pair : gpair.Data()->ConstHostVector()) {
    grad += std::abs(pair.GetGrad());
    hess += pair.GetHess();
    flat_grad += pair.GetHess() <= flat * std::min(std::abs(pair.GetGrad()), 1.0f)
                     ? std::abs(pair.GetGrad())
                     : 0.0f;
  }
  auto sums = GlobalSum(problem.Ctx(), {grad, hess, flat_grad});
  // A sound curvature is comparable to the weight, as in squared error, or to the gradient, as in
  // log loss. One of the two holds however large the residuals, and however close the fit.
  auto weight = problem.SumOfWeights() * problem.NumOutputs();
  return sums[1] < 0.01 * std::min(sums[0], weight) || sums[2] > (stalled ? 1e-3 : 0.01) * sums[0];
}

double UseStandIn(Problem const& problem, double radius, linalg::Matrix<GradientPair>* gpair) {
  auto& pairs = gpair->Data()->HostVector();
  auto stand_in = [&](GradientPair const& pair) {
    return std::max<double>(pair.GetHess(), std::abs(pair.GetGrad()) / radius);
  };
  double own = 0;
  double total = 0;
  for (auto const& pair : pairs) {
    own += std::max(pair.GetHess(), 0.0f);
    total += stand_in(pair);
  }
  auto sums = GlobalSum(problem.Ctx(), {own, total});
  auto weight = problem.SumOfWeights() * problem.NumOutputs();
  if (sums[1] == 0) {
    return 0.0;
  }
  auto scale = std::max(1.0, weight / sums[1]);
  for (auto& pair : pairs) {
    pair = {static_cast<float>(scale * pair.GetGrad()), static_cast<float>(scale * stand_in(pair))};
  }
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
