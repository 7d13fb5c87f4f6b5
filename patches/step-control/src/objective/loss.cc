/**
 * Copyright 2027, XGBoost Contributors
 * \file loss.cc
 * \brief The losses that have a vector kernel, each with its traits.
 */
#include "loss.h"

#include <dmlc/registry.h>

#include <algorithm>    // for max, min
#include <cmath>        // for abs
#include <functional>   // for function
#include <numeric>      // for accumulate
#include <type_traits>  // for is_base_of_v
#include <utility>      // for move

#include "../common/pass.h"      // for ForReading
#include "../step/global_sum.h"  // for GlobalSum
#include "loss_kernel.h"         // for SumKernel

namespace xgboost::obj::loss {
DMLC_REGISTRY_LINK_TAG(loss_kernel);
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(loss_kernel_cuda);
#endif

namespace {
using common::ForReading;

template <typename Fn>
std::vector<double> Sum(Context const* ctx, MetaInfo const& info, LossPoint const& point, Fn fn,
                        double* terms) {
  Inputs inputs{point, ForReading(ctx, *info.labels.Data()), info.labels.Shape(1),
                info.weights_.Empty() ? nullptr : ForReading(ctx, info.weights_)};
  return common::DispatchKernel<SumKernel<Fn>>(ctx, fn, inputs, terms);
}

/** @brief For each output, the squared weighted mean of the root residual, over all workers. */
std::vector<double> ResidualScales(Context const* ctx, MetaInfo const& info,
                                   LossPoint const& point) {
  auto scales = Sum(ctx, info, point, RootResidualFn{}, nullptr);
  scales.push_back(common::SumOfWeights(ctx, info.weights_, info.num_row_));
  scales = step::GlobalSum(ctx, std::move(scales));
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

/** @brief Makes a stand-in from the residual scales. */
using Smoother = std::function<LossPtr(std::vector<double> const&)>;

/** @tparam MakeFn Returns the function for a context, and owns any arrays that it points to. */
template <typename MakeFn>
class VectorLoss : public Loss {
 public:
  VectorLoss(LossTraits const& traits, MakeFn make_fn, Smoother smoother)
      : Loss{traits}, make_fn_{std::move(make_fn)}, smoother_{std::move(smoother)} {}

  double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                  double* terms) const override {
    auto totals = Sum(ctx, info, point, make_fn_(ctx), terms);
    return std::accumulate(totals.cbegin(), totals.cend(), 0.0);
  }

  [[nodiscard]] LossPtr StandIn(Context const* ctx, MetaInfo const& info,
                                LossPoint const& point) const override {
    return smoother_ ? smoother_(ResidualScales(ctx, info, point)) : nullptr;
  }

 private:
  MakeFn make_fn_;
  Smoother smoother_;
};

template <typename MakeFn>
LossPtr Make(MakeFn make_fn, LossTraits traits = {}, Smoother smoother = nullptr) {
  auto per_row = std::is_base_of_v<PerRow, decltype(make_fn(nullptr))>;
  traits.terms = per_row ? LossTerms::kRows : LossTerms::kElements;
  traits.has_stand_in = smoother != nullptr;
  return std::make_shared<VectorLoss<MakeFn>>(traits, std::move(make_fn), std::move(smoother));
}

LossTraits Bounded(double ratio, double growth) {
  LossTraits traits;
  traits.bound = {ratio, growth};
  return traits;
}

LossTraits NotConvex() {
  LossTraits traits;
  traits.convex = false;
  return traits;
}
}  // namespace

LossPtr PowerVariance(float power, Curvature curvature) {
  // The second derivative is (p - 1) A + (2 - p) B, at most twice any of the curvatures.
  auto traits = Bounded(curvature == Curvature::kNewton ? 1 : 2, std::max(power - 1, 2 - power));
  traits.can_stall = curvature == Curvature::kNewton;
  if (curvature == Curvature::kBounded) {
    traits.certified = {-3.0 / (3.0 - power), 3.0 / power};
  }
  return Make([=](auto) { return PowerVarianceFn{{}, power}; }, traits);
}

LossPtr SquaredError() {
  return Make([](auto) { return SquaredErrorFn{}; }, Bounded(1, 0));
}

LossPtr SquaredLog() {
  return Make([](auto) { return SquaredLogFn{}; }, NotConvex());
}

LossPtr SquaredLog1p() {
  return Make([](auto) { return SquaredLog1pFn{}; }, Bounded(1, 0));
}

LossPtr PseudoHuber(float slope, Curvature curvature) {
  LossTraits traits = Bounded(1, 0);
  if (curvature == Curvature::kNewton) {
    // The third derivative is 3 r / (s^2 + r^2) times the second, which peaks at r = s.
    traits.bound->growth = 1.5 / std::abs(slope);
    traits.can_stall = true;
  }
  return Make([=](auto) { return PseudoHuberFn{{}, std::abs(slope)}; }, traits);
}

LossPtr Logistic(float scale_pos_weight) {
  auto traits = Bounded(1, 1);
  traits.can_stall = true;
  return Make([=](auto) { return LogisticFn{{}, scale_pos_weight}; }, traits);
}

LossPtr Hinge() {
  LossTraits traits;
  traits.has_kinks = true;
  return Make([](auto) { return HingeFn{}; }, traits);
}

LossPtr Softmax() {
  // The loss changes by log(sum_k p_k exp(d_k - d_y)). Use log(x) <= x - 1, and split each
  // d_k - d_y by convexity into 2 d_k and -2 d_y. The objective's h is p_k, or their sum for k = y.
  return Make([](auto) { return SoftmaxFn{}; }, Bounded(2, 2));
}

LossPtr Normal(float min_variance) {
  return Make([=](auto) { return NormalFn{{}, min_variance}; }, NotConvex());
}

LossPtr Expectile(std::vector<float> const& alphas) {
  auto traits = NotConvex();
  if (alphas.size() == 1) {
    double least = std::min(alphas.front(), 1 - alphas.front());
    traits = least > 0 ? Bounded((1 - least) / least, 0) : LossTraits{};
  }
  return Make([shared = Share(alphas)](
                  Context const* ctx) { return ExpectileFn{{}, ForReading(ctx, *shared)}; },
              traits);
}

LossPtr Quantile(std::vector<float> const& alphas, float smoothing) {
  auto pinball = [shared = Share(alphas)](Context const* ctx) {
    return QuantileFn{{}, ForReading(ctx, *shared)};
  };
  return Make(pinball, {}, [=](std::vector<double> const& scales) {
    return Make([=, shared = Share(scales)](Context const* ctx) {
      return SmoothQuantileFn{{}, pinball(ctx), ForReading(ctx, *shared), smoothing};
    });
  });
}

LossPtr AbsoluteError() {
  return Make([](auto) { return AbsoluteErrorFn{}; }, {},
              [](std::vector<double> const& scales) {
                return Make([shared = Share(scales)](Context const* ctx) {
                  return SmoothAbsoluteErrorFn{{}, ForReading(ctx, *shared)};
                });
              });
}
}  // namespace xgboost::obj::loss
