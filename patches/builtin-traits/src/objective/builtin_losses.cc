/**
 * Copyright 2027, XGBoost Contributors
 * \file builtin_losses.cc
 * \brief The losses that are a formula for one row, each with its shape.
 */
#include "builtin_losses.h"

#include <dmlc/registry.h>

#include <algorithm>  // for min
#include <cmath>      // for abs
#include <memory>     // for make_shared
#include <utility>    // for move

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "loss_functions.h"
#include "row_loss.h"  // for MakeRowLoss, RowLoss

namespace xgboost::obj::loss {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(builtin_losses_cuda);
#endif

namespace {
using common::ForReading;

/** @brief For each output, the squared weighted mean of the root residual, over all workers. */
std::vector<double> ResidualScales(Context const* ctx, MetaInfo const& info,
                                   LossPoint const& point) {
  auto scales = SumRowLoss(ctx, info, point, RootResidualFn{}, nullptr);
  scales.push_back(common::SumOfWeights(ctx, info.weights_, info.num_row_));
  scales = collective::SumOverWorkers(ctx, std::move(scales));
  auto weight = scales.back();
  scales.pop_back();
  for (auto& scale : scales) {
    scale = weight == 0 ? 0.0 : (scale / weight) * (scale / weight);
  }
  return scales;
}

/** @brief An array that a function points to, on whichever device evaluates it. */
template <typename T>
auto Share(std::vector<T> const& values) {
  return std::make_shared<HostDeviceVector<T> const>(values);
}

LossShape Bounded(double ratio, double growth) {
  LossShape shape;
  shape.bound = {ratio, growth};
  return shape;
}

LossShape NotConvex() {
  LossShape shape;
  shape.convex = false;
  return shape;
}
}  // namespace

LossPtr SquaredError() { return MakeRowLoss(SquaredErrorFn{}, Bounded(1, 0)); }

LossPtr SquaredLog() { return MakeRowLoss(SquaredLogFn{}, NotConvex()); }

LossPtr SquaredLog1p() { return MakeRowLoss(SquaredLog1pFn{}, Bounded(1, 0)); }

LossPtr PseudoHuber(float slope, Curvature curvature) {
  LossShape shape = Bounded(1, 0);
  if (curvature == Curvature::kNewton) {
    // The third derivative is 3 r / (s^2 + r^2) times the second, which peaks at r = s.
    shape.bound->growth = 1.5 / std::abs(slope);
    shape.can_stall = true;
  }
  return MakeRowLoss(PseudoHuberFn{{}, std::abs(slope)}, shape);
}

LossPtr Logistic(float scale_pos_weight) {
  auto shape = Bounded(1, 1);
  shape.can_stall = true;
  return MakeRowLoss(LogisticFn{{}, scale_pos_weight}, shape);
}

LossPtr Hinge() {
  LossShape shape;
  shape.has_kinks = true;
  return MakeRowLoss(HingeFn{}, shape);
}

LossPtr Softmax() {
  // The loss changes by log(sum_k p_k exp(d_k - d_y)). Use log(x) <= x - 1, and split each
  // d_k - d_y by convexity into 2 d_k and -2 d_y. The objective's h is p_k, or their sum for k = y.
  return MakeRowLoss(SoftmaxFn{}, Bounded(2, 2));
}

LossPtr Normal(float min_variance) { return MakeRowLoss(NormalFn{{}, min_variance}, NotConvex()); }

LossPtr Expectile(std::vector<float> const& alphas) {
  auto shape = NotConvex();
  if (alphas.size() == 1) {
    double least = std::min(alphas.front(), 1 - alphas.front());
    shape = least > 0 ? Bounded((1 - least) / least, 0) : LossShape{};
  }
  return std::make_shared<RowLoss<ExpectileFn>>(
      [shared = Share(alphas)](Context const* ctx) {
        return ExpectileFn{{}, ForReading(ctx, *shared)};
      },
      shape);
}

LossPtr Quantile(std::vector<float> const& alphas, float smoothing) {
  auto pinball = [shared = Share(alphas)](Context const* ctx) {
    return QuantileFn{{}, ForReading(ctx, *shared)};
  };
  auto smoother = [=](Context const* ctx, MetaInfo const& info, LossPoint const& point) {
    auto smooth = [=, scales = Share(ResidualScales(ctx, info, point))](Context const* where) {
      return SmoothQuantileFn{{}, pinball(where), ForReading(where, *scales), smoothing};
    };
    return std::make_shared<RowLoss<SmoothQuantileFn>>(smooth, LossShape{});
  };
  return std::make_shared<RowLoss<QuantileFn>>(pinball, LossShape{}, smoother);
}

LossPtr AbsoluteError() {
  auto smoother = [](Context const* ctx, MetaInfo const& info, LossPoint const& point) {
    auto smooth = [scales = Share(ResidualScales(ctx, info, point))](Context const* where) {
      return SmoothAbsoluteErrorFn{{}, ForReading(where, *scales)};
    };
    return std::make_shared<RowLoss<SmoothAbsoluteErrorFn>>(smooth, LossShape{});
  };
  return MakeRowLoss(AbsoluteErrorFn{}, {}, smoother);
}
}  // namespace xgboost::obj::loss
