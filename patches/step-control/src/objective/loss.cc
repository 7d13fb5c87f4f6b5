/**
 * Copyright 2027, XGBoost Contributors
 * \file loss.cc
 * \brief The losses that have a vector kernel, each with its traits.
 */
#include "loss.h"

#include <algorithm>    // for max, min
#include <cmath>        // for abs
#include <functional>   // for function
#include <numeric>      // for accumulate
#include <type_traits>  // for is_base_of_v
#include <utility>      // for move

#include "../collective/aggregator.h"   // for GlobalSum
#include "../common/optional_weight.h"  // for SumOptionalWeights
#include "../common/simd_blocks.h"      // for ThreadsFor
#include "../common/threading_utils.h"  // for ParallelFor1d
#include "loss_functions.h"
#include "loss_simd.h"  // for SumSimd

namespace xgboost::obj::loss {
namespace {
namespace simd = common::simd;

/** @brief Sum `fn` over the rows, apart for each term of a row. Any thread count gives the same. */
template <typename Fn>
std::vector<double> Sum(Context const* ctx, MetaInfo const& info, LossPoint const& point, Fn fn,
                        double* terms) {
  auto n_terms = std::is_base_of_v<PerRow, Fn> ? 1 : point.n_outputs;
  Inputs inputs{point, info.labels.Data()->ConstHostPointer(), info.labels.Shape(1),
                info.weights_.Empty() ? nullptr : info.weights_.ConstHostPointer()};
  auto kernel = simd::Dispatch([](auto isa) { return &SumSimd<isa, Fn>::Run; });

  std::vector<double> partials(common::DivRoundUp(point.n_rows, simd::kBlockSize) * n_terms);
  auto n_threads = simd::ThreadsFor(ctx, point.n_rows * point.n_outputs);
  common::ParallelFor1d<simd::kBlockSize>(point.n_rows, n_threads, [&](auto block) {
    common::MemStackAllocator<double, 8 * Inputs::kStretch> scratch{point.n_outputs *
                                                                    Inputs::kStretch};
    kernel(fn, inputs, block.begin(), block.end(), scratch.data(),
           &partials[block.begin() / simd::kBlockSize * n_terms], terms);
  });
  std::vector<double> totals(n_terms);
  for (std::size_t i = 0; i < partials.size(); ++i) {
    totals[i % n_terms] += partials[i];
  }
  return totals;
}

/** @brief For each output, the squared weighted mean of the root residual, over all workers. */
std::vector<double> ResidualScales(Context const* ctx, MetaInfo const& info,
                                   LossPoint const& point) {
  auto cpu = ctx->MakeCPU();
  auto scales = Sum(&cpu, info, point, RootResidualFn{}, nullptr);
  auto weight = common::SumOptionalWeights(
      &cpu, common::OptionalWeights{info.weights_.ConstHostSpan()}, info.num_row_);
  collective::SafeColl(
      collective::GlobalSum(&cpu, linalg::MakeVec(scales.data(), scales.size()), &weight));
  for (auto& scale : scales) {
    scale = weight == 0 ? 0.0 : (scale / weight) * (scale / weight);
  }
  return scales;
}

/** @brief Makes a stand-in from the residual scales. */
using Smoother = std::function<LossPtr(std::vector<double> const&)>;

/** @tparam MakeFn Returns the function, and owns any arrays that it points to. */
template <typename MakeFn>
class VectorLoss : public Loss {
 public:
  VectorLoss(LossTraits const& traits, MakeFn make_fn, Smoother smoother)
      : Loss{traits}, make_fn_{std::move(make_fn)}, smoother_{std::move(smoother)} {}

  double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                  double* terms) const override {
    auto totals = Sum(ctx, info, point, make_fn_(), terms);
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
  auto per_row = std::is_base_of_v<PerRow, decltype(make_fn())>;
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
  return Make([=] { return PowerVarianceFn{{}, power}; }, traits);
}

LossPtr SquaredError() {
  return Make([] { return SquaredErrorFn{}; }, Bounded(1, 0));
}

LossPtr SquaredLog() {
  return Make([] { return SquaredLogFn{}; }, NotConvex());
}

LossPtr SquaredLog1p() {
  return Make([] { return SquaredLog1pFn{}; }, Bounded(1, 0));
}

LossPtr PseudoHuber(float slope, Curvature curvature) {
  LossTraits traits = Bounded(1, 0);
  if (curvature == Curvature::kNewton) {
    // The third derivative is 3 r / (s^2 + r^2) times the second, which peaks at r = s.
    traits.bound->growth = 1.5 / std::abs(slope);
    traits.can_stall = true;
  }
  return Make([=] { return PseudoHuberFn{{}, std::abs(slope)}; }, traits);
}

LossPtr Logistic(float scale_pos_weight) {
  auto traits = Bounded(1, 1);
  traits.can_stall = true;
  return Make([=] { return LogisticFn{{}, scale_pos_weight}; }, traits);
}

LossPtr Hinge() {
  LossTraits traits;
  traits.has_kinks = true;
  return Make([] { return HingeFn{}; }, traits);
}

LossPtr Softmax() {
  // The loss changes by log(sum_k p_k exp(d_k - d_y)). Use log(x) <= x - 1, and split each
  // d_k - d_y by convexity into 2 d_k and -2 d_y. The objective's h is p_k, or their sum for k = y.
  return Make([] { return SoftmaxFn{}; }, Bounded(2, 2));
}

LossPtr Normal(float min_variance) {
  return Make([=] { return NormalFn{{}, min_variance}; }, NotConvex());
}

LossPtr Expectile(std::vector<float> const& alphas) {
  auto traits = NotConvex();
  if (alphas.size() == 1) {
    double least = std::min(alphas.front(), 1 - alphas.front());
    traits = least > 0 ? Bounded((1 - least) / least, 0) : LossTraits{};
  }
  return Make([=] { return ExpectileFn{{}, alphas.data()}; }, traits);
}

LossPtr Quantile(std::vector<float> const& alphas, float smoothing) {
  auto pinball = [=] { return QuantileFn{{}, alphas.data()}; };
  return Make(pinball, {}, [=](std::vector<double> const& scales) {
    return Make([=] { return SmoothQuantileFn{{}, pinball(), scales.data(), smoothing}; });
  });
}

LossPtr AbsoluteError() {
  return Make([] { return AbsoluteErrorFn{}; }, {},
              [](std::vector<double> const& scales) {
                return Make([=] { return SmoothAbsoluteErrorFn{{}, scales.data()}; });
              });
}
}  // namespace xgboost::obj::loss
