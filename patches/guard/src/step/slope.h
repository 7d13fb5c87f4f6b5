/**
 * Copyright 2027, XGBoost Contributors
 * \file slope.h
 * \brief The slope of the loss along a round, <g, after - before>, on the device of the round.
 */
#ifndef XGBOOST_STEP_SLOPE_H_
#define XGBOOST_STEP_SLOPE_H_

#include <cmath>    // for abs
#include <cstddef>  // for size_t

#include "../common/optional_weight.h"   // for OptionalWeights
#include "../common/simd_math.h"         // for kInf
#include "xgboost/base.h"                // for GradientPair
#include "xgboost/context.h"             // for Context
#include "xgboost/data.h"                // for MetaInfo
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/linalg.h"              // for Matrix

namespace xgboost::step {
/** @brief A pass that gives each element's share of the slope. */
struct SlopeTerm {
  GradientPair const* gpair;
  float const* before;
  float const* after;
  common::OptionalWeights weights;
  std::size_t n_outputs;
  float exact_gradient_limit;

  [[nodiscard]] XGBOOST_DEVICE float Plain(std::size_t i) const {
    auto step = after[i] - before[i];
    // An infinite margin stays where it is, and leaves a NaN here.
    return gpair[i].GetGrad() * (after[i] == before[i] ? 0.0f : step);
  }

  XGBOOST_DEVICE float Bounded(std::size_t i) const {
    auto term = this->Plain(i);
    // A clipped gradient says that the loss is rising, but not how fast.
    auto clipped = std::abs(gpair[i].GetGrad()) >=
                   exact_gradient_limit * weights[n_outputs == 1 ? i : i / n_outputs];
    return clipped && term > 0 ? common::simd::kInf : term;
  }

  XGBOOST_DEVICE double operator()(std::size_t i) const { return this->Bounded(i); }
};

/** @brief The slope over all workers. A rising row at `exact_gradient_limit` makes it infinite. */
[[nodiscard]] double Slope(Context const* ctx, MetaInfo const& info,
                           linalg::Matrix<GradientPair> const& gpair,
                           HostDeviceVector<float> const& before,
                           HostDeviceVector<float> const& after,
                           float exact_gradient_limit = common::simd::kInf);
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_SLOPE_H_
