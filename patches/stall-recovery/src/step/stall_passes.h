/**
 * Copyright 2027, XGBoost Contributors
 * \file stall_passes.h
 * \brief The passes over gradient pairs that stall.h needs.
 */
#ifndef XGBOOST_STEP_STALL_PASSES_H_
#define XGBOOST_STEP_STALL_PASSES_H_

#include <cmath>    // for abs
#include <cstddef>  // for size_t

#include "xgboost/base.h"  // for GradientPair

namespace xgboost::step::pass {
struct CurvatureSums {
  double grad{0};
  double hess{0};
  /** @brief The part of `grad` that comes from rows with next to no curvature. */
  double flat_grad{0};

  XGBOOST_DEVICE CurvatureSums operator+(CurvatureSums const& that) const {
    return {grad + that.grad, hess + that.hess, flat_grad + that.flat_grad};
  }
};

struct SumCurvature {
  GradientPair const* pairs;
  /** @brief A row is flat if its curvature is at most this share of min(|g|, 1). */
  float flat;
  XGBOOST_DEVICE CurvatureSums operator()(std::size_t i) const {
    auto grad = std::abs(pairs[i].GetGrad());
    auto hess = pairs[i].GetHess();
    return {grad, hess, hess <= flat * (grad < 1.0f ? grad : 1.0f) ? grad : 0.0f};
  }
};

/** @brief Gives two values: the row's curvature if it is positive, and its floored curvature. */
struct FlooredCurvature {
  GradientPair const* pairs;
  double radius;
  XGBOOST_DEVICE GradientPairPrecise operator()(std::size_t i) const {
    double hess = pairs[i].GetHess();
    auto least = std::abs(pairs[i].GetGrad()) / radius;
    return {hess < 0 ? 0.0 : hess, hess < least ? least : hess};
  }
};

/** @brief Floors the curvature of each pair, and then multiplies the pair by `scale`. */
struct WriteFlooredCurvature {
  GradientPair* pairs;
  double radius;
  double scale;
  XGBOOST_DEVICE void operator()(std::size_t i) const {
    pairs[i] = GradientPair(scale * pairs[i].GetGrad(),
                            scale * FlooredCurvature{pairs, radius}(i).GetHess());
  }
};
}  // namespace xgboost::step::pass

#endif  // XGBOOST_STEP_STALL_PASSES_H_
