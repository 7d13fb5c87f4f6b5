/**
 * Copyright 2027, XGBoost Contributors
 * \file convex_intercept.h
 * \brief Fits the intercept of an objective that one Newton step does not bring close.
 */
#ifndef XGBOOST_OBJECTIVE_CONVEX_INTERCEPT_H_
#define XGBOOST_OBJECTIVE_CONVEX_INTERCEPT_H_

#include <cmath>  // for abs

#include "../tree/fit_stump.h"  // for FitStump
#include "xgboost/objective.h"  // for ObjFunction

namespace xgboost::obj {
/**
 * @brief The margin in [-bound, bound] at which the gradients of a convex loss sum to zero.
 *
 * Newton's method, which bisects instead when a step leaves the bracket or fails to halve. Far
 * from the labels, a clipped gradient is right only in its sign.
 *
 * @param objective It has to have a single output.
 */
inline float FitConvexIntercept(ObjFunction* objective, MetaInfo const& info, float bound) {
  constexpr float kTolerance = 1e-4f;
  auto const* ctx = objective->Ctx();
  HostDeviceVector<float> margins(info.num_row_, 0.0f, ctx->Device());
  linalg::Matrix<GradientPair> gpair;
  linalg::Vector<float> newton;
  float low = -bound, high = bound, margin = 0, last_step = 2 * bound;
  while (last_step > kTolerance) {
    margins.Fill(margin);
    objective->GetGradient(margins, info, 0, &gpair);
    tree::FitStump(ctx, gpair, 1, &newton);
    auto step = newton.HostView()(0);
    (step > 0 ? low : high) = margin;
    if (!(margin + step >= low && margin + step <= high && std::abs(step) <= last_step / 2)) {
      step = (low + high) / 2 - margin;
    }
    margin += step;
    last_step = std::abs(step);
  }
  return margin;
}
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_CONVEX_INTERCEPT_H_
