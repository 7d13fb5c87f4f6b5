/**
 * Copyright 2027, XGBoost Contributors
 * \file stall.h
 * \brief Gets training moving again when the objective's curvature is the obstacle.
 *
 * Curvature that is zero, negative or vanishing leaves a tree unable to split or move, which no
 * factor can cure. After such a stall, and only for as long as its cause lasts, trees are grown on
 * the stand-in max(h, |g| / r). No leaf can then exceed the radius r, which follows the length of
 * step that the loss turns out to allow.
 */
#ifndef XGBOOST_STEP_STALL_H_
#define XGBOOST_STEP_STALL_H_

#include "guard.h"    // for Step
#include "problem.h"  // for Problem

namespace xgboost::step {
/**
 * @brief Whether the curvature is too small, or too often not positive, to go by.
 *
 * @param stalled Asks more of it. Newton's steps would strand the rows that are still far away.
 */
[[nodiscard]] bool LacksCurvature(Problem const& problem, linalg::Matrix<GradientPair> const& gpair,
                                  bool stalled);

/**
 * @brief Put the stand-in into `gpair`, and return its share of the total curvature.
 *
 * `lambda` and `min_child_weight` presume a curvature near 1 for each unit of weight, and would
 * stall the tree again. Pairs that fall short of that are scaled up together, which leaves -G / H.
 */
double UseStandIn(Problem const& problem, double radius, linalg::Matrix<GradientPair>* gpair);

/**
 * @param share  As returned by `UseStandIn`.
 * @param factor What the round was scaled by.
 * @param kept   The guard's part in that.
 */
[[nodiscard]] double NextRadius(Step const& step, double radius, double share, double factor,
                                double kept);
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_STALL_H_
