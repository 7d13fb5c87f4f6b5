/**
 * Copyright 2027, XGBoost Contributors
 * \file aicn.h
 * \brief The damping rules of "Affine-invariant Cubic Newton with Weak Learners".
 *
 * For a Newton step f, let delta^2 = |<g, f>|, its squared length in the norm of the Hessian. The
 * quadratic model of the loss plus the cubic term C / 6 * |alpha f|^3 is
 *
 *   -alpha delta^2 + alpha^2 delta^2 / 2 + C alpha^3 delta^3 / 6,
 *
 * which is least at alpha = 2 / (1 + sqrt(1 + 2 C delta)), with the value
 * alpha (alpha - 4) delta^2 / 6. The adaptive rule doubles C until the loss falls by that much.
 *
 * Nothing here knows about trees. A step can be made of parts whose losses add up, each of which
 * then gets its own factor.
 */
#ifndef XGBOOST_STEP_AICN_H_
#define XGBOOST_STEP_AICN_H_

#include <cstdint>     // for int32_t
#include <functional>  // for function
#include <vector>      // for vector

#include "parts.h"  // for PerPart

namespace xgboost::step {
/** @brief Maps factors to a value for each part that is marked open. The rest are not read. */
using Trial = std::function<PerPart(PerPart const& factors, std::vector<bool> const& open)>;

[[nodiscard]] double Damping(double cubic_constant, double delta);

struct AdaptiveStep {
  PerPart alphas;
  /** @brief The median of the constants accepted. */
  double cubic_constant;
  /** @brief The constant to start the next step from. */
  double next_cubic_constant;
  std::int32_t trials;
  /** @brief It is false if some part passed no test, and was left at its first factor. */
  bool accepted;
};

/**
 * @param slopes     <g, f> for each part.
 * @param resolution For each part, the change in its loss that rounding can hide.
 * @param change     Gives L(x + alpha f) - L(x).
 */
[[nodiscard]] AdaptiveStep Adapt(double cubic_constant, PerPart const& slopes,
                                 PerPart const& resolution, Trial const& change);
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_AICN_H_
