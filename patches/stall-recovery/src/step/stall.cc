/**
 * Copyright 2027, XGBoost Contributors
 * \file stall.cc
 * \brief Gets training moving again after a stall.
 */
#include "stall.h"

#include <dmlc/registry.h>

#include <algorithm>  // for clamp, max, min

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../common/pass.h"                  // for RunPass
#include "slope.h"                           // for Slope
#include "stall_passes.h"                    // for FlooredCurvature, SumCurvature

namespace xgboost::step {
namespace pass {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(stall_passes_cuda);
#endif
}  // namespace pass

namespace {
// The name of the radius in the saved state. It is 0 outside of a stall.
constexpr char kRadius[] = "radius";
constexpr double kFirstRadius = 1.0;
// One round multiplies or divides the radius by at most this.
constexpr double kMaxChange = 4.0;
// This keeps |g| / r, and the pairs once they are scaled up, within the range of a float.
constexpr double kMaxRadius = 1e18;
// Once the floor adds less than this share of the curvature, a longer radius would change little.
constexpr double kLeastUsefulFloor = 0.1;
// A total curvature below this share of both the total weight and the total gradient is too small.
constexpr double kLeastCurvature = 0.01;

/** @brief When rows without curvature carry too much of the gradient. */
struct Flatness {
  /** @brief A row is flat if its curvature is at most this share of min(|g|, 1). */
  float of_a_row;
  /** @brief The share of the total gradient that flat rows may carry. */
  double allowed_share;
};
constexpr Flatness kStartsAStall{0.0f, 0.01};
// A stall ends by a stricter test. Going back to Newton's steps too early would strand the rows
// that are still far from their labels.
constexpr Flatness kProlongsAStall{1e-4f, 1e-3};

/** @brief Whether the curvature is too small, or too often not positive, to go by. */
bool LacksCurvature(Problem const& problem, linalg::Matrix<GradientPair> const& gpair,
                    Flatness flatness) {
  auto const* ctx = problem.Ctx();
  pass::SumCurvature sum{common::ForReading(ctx, *gpair.Data()), flatness.of_a_row};
  auto local = common::RunPass(ctx, gpair.Size(), sum);
  auto sums = collective::SumOverWorkers(ctx, {local.grad, local.hess, local.flat_grad});
  pass::CurvatureSums total{sums[0], sums[1], sums[2]};
  // A sound curvature is comparable to the weight, as in squared error, or to the gradient, as in
  // log loss. One of the two holds however large the residuals, and however close the fit.
  auto weight = problem.SumOfWeights() * problem.NumOutputs();
  return total.hess < kLeastCurvature * std::min(total.grad, weight) ||
         total.flat_grad > flatness.allowed_share * total.grad;
}

/**
 * @brief Put the floor under the curvature in `gpair`, and return its share of the new total.
 *
 * `lambda` and `min_child_weight` presume a curvature near 1 for each unit of weight, and would
 * stall the tree again. Pairs that fall short of that are scaled up together, which keeps -G / H.
 */
double FloorCurvature(Problem const& problem, double radius, linalg::Matrix<GradientPair>* gpair) {
  auto const* ctx = problem.Ctx();
  auto* pairs = common::ForWriting(ctx, gpair->Data(), gpair->Size());
  auto local = common::RunPass(ctx, gpair->Size(), pass::FlooredCurvature{pairs, radius});
  auto sums = collective::SumOverWorkers(ctx, {local.GetGrad(), local.GetHess()});
  auto own = sums[0];
  auto floored = sums[1];
  auto weight = problem.SumOfWeights() * problem.NumOutputs();
  if (floored == 0) {
    return 0.0;
  }
  auto scale = std::max(1.0, weight / floored);
  common::RunPass(ctx, gpair->Size(), pass::WriteFlooredCurvature{pairs, radius, scale});
  return 1.0 - own / floored;
}

double NextRadius(Step const& step, double radius, double floor_share) {
  auto const& problem = step.problem;
  auto& trees = *step.trees;
  problem.NeedGradient(trees.After(), true, &step.end);
  auto slope = [&](Evaluation const& at) {
    return Slope(problem.Ctx(), problem.Info(), at.gpair, trees.Before(), trees.After());
  };
  // With the right curvature, a fraction t of the Newton step takes away that fraction of the
  // slope. If it took away less, the radius is too short by the ratio.
  auto fraction = step.factor * step.tree_param.learning_rate;
  auto start = slope(step.start);
  auto lost = start < 0 ? 1.0 - slope(step.end) / start : 0.0;
  auto change = fraction > 0 && lost <= 0 ? kMaxChange : lost > 0 ? fraction / lost : 0.0;
  // A step that the guard had to cut was too long, however steep the slope where it stopped.
  change = std::min(change, kMaxChange * step.guard.factor);
  change = std::clamp(change, 1 / kMaxChange, floor_share > kLeastUsefulFloor ? kMaxChange : 1.0);
  return std::clamp(radius * change, 1 / kMaxRadius, kMaxRadius);
}
}  // namespace

StallRecovery::StallRecovery(StepControl* control) : StepRule{control, {}, {kRadius}} {}

void StallRecovery::Begin(Step* step, linalg::Matrix<GradientPair> const& gpair) {
  auto& radius = step->state.at(kRadius);
  auto const& problem = step->problem;
  stalled_ = step->mode.guards && radius != 0;
  if (stalled_ && !(problem.Shape().can_stall && LacksCurvature(problem, gpair, kProlongsAStall))) {
    stalled_ = false;
    radius = 0;
  }
  step->steered |= stalled_;
}

void StallRecovery::Steer(Step const& step, linalg::Matrix<GradientPair>* gpair) {
  if (stalled_) {
    floor_share_ = FloorCurvature(step.problem, step.state.at(kRadius), gpair);
  }
}

void StallRecovery::Finish(Step* step) {
  auto& radius = step->state.at(kRadius);
  if (stalled_) {
    radius = NextRadius(*step, radius, floor_share_);
  } else if (step->mode.guards && step->problem.Shape().can_stall &&
             (step->guard.acted || !step->trees->HasSplit()) &&
             LacksCurvature(step->problem, step->start.gpair, kStartsAStall)) {
    radius = kFirstRadius;
  }
}
}  // namespace xgboost::step
