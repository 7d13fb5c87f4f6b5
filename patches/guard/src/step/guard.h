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

#include <optional>  // for optional

#include "step.h"  // for Step

namespace xgboost::step {
/** @brief The mean of `factors`, weighted by the size of each part's slope. */
[[nodiscard]] double OverallFactor(PerPart const& factors, PerPart const& slopes);

/** @brief Put leaves that rounding has thrown outside `range` back at its edge. */
void ClampLeaves(Step const& step, std::optional<obj::StepRange> const& range);

/** @brief Whether descent follows from the leaves, given that they came from the true gradient. */
[[nodiscard]] bool LeavesProveDescent(Step const& step);

/** @brief Check the round by the second or third proof, and shorten it if it fails. */
GuardResult Guard(Step* step);
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_GUARD_H_
