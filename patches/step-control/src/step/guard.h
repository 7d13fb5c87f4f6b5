/**
 * Copyright 2027, XGBoost Contributors
 * \file guard.h
 * \brief Leaves a round alone unless it raises the training loss, and otherwise shortens it.
 *
 * Nearly all rounds are fine, so the cheapest proof that applies is used:
 *
 *   1. From the leaf values alone, if the loss has a bound on its curvature.
 *   2. From the gradient after the round, which the next round needs anyway. A convex loss that
 *      is still falling at the end of a step has fallen all along it.
 *   3. From the loss after the round.
 */
#ifndef XGBOOST_STEP_GUARD_H_
#define XGBOOST_STEP_GUARD_H_

#include <cstdint>  // for int32_t

#include "../tree/param.h"  // for TrainParam
#include "kink.h"           // for KinkMemory
#include "probe.h"          // for Probe, ProbeBuffers
#include "problem.h"        // for Problem, Evaluation
#include "round.h"          // for Round

namespace xgboost::step {
/** @brief A round in progress, with what is known at either end of it. */
struct Step {
  Problem const& problem;
  tree::TrainParam const& tree_param;
  Round& round;
  /** @brief Has the objective's own gradient, on all rows. */
  Evaluation& start;
  /** @brief Cleared whenever the round changes. */
  Evaluation& end;
  ProbeBuffers* buffers;
  KinkMemory* kinks;

  /** @brief Whether each term of the loss depends on one leaf, and leaves are free to differ. */
  [[nodiscard]] bool SeparatesOverLeaves() const;
  void Scale(PerPart const& factors);
};

/** @brief The mean of `factors`, weighted by the size of each part's slope. */
[[nodiscard]] double OverallFactor(PerPart const& factors, PerPart const& slopes);

/** @brief Put leaves that rounding has thrown outside `range` back at its edge. */
void ClampLeaves(Step const& step, std::optional<obj::StepRange> const& range);

/** @brief Whether descent follows from the leaves, given that they came from the true gradient. */
[[nodiscard]] bool LeavesProveDescent(Step const& step);

struct GuardResult {
  double factor{1.0};
  /** @brief How many shorter steps were tried. */
  std::int32_t trials{0};
  bool acted{false};
};

GuardResult Guard(Step* step);
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_GUARD_H_
