/**
 * Copyright 2027, XGBoost Contributors
 * \file passes.h
 * \brief Step control's passes over rows. Elements are rows by outputs, in row-major order.
 */
#ifndef XGBOOST_STEP_PASSES_H_
#define XGBOOST_STEP_PASSES_H_

#include <cmath>    // for abs
#include <cstddef>  // for size_t
#include <tuple>    // for tuple

#include "../common/optional_weight.h"  // for OptionalWeights
#include "../common/simd_math.h"        // for kInf
#include "../tree/sample_position.h"    // for SamplePosition
#include "parts.h"                      // for Parts
#include "xgboost/base.h"               // for GradientPair

namespace xgboost::step::pass {
/** @brief By row. */
struct AddRidge {
  GradientPair* pairs;
  std::size_t n_outputs;
  float ridge;
  common::OptionalWeights weights;
  /** @brief The bounds of query groups, which then have the weights. */
  common::Span<bst_group_t const> groups;

  XGBOOST_DEVICE void operator()(std::size_t row) const {
    std::size_t group = 0;
    for (auto end = groups.size(); end > group + 1;) {
      auto middle = (group + end) / 2;
      (groups[middle] <= row ? group : end) = middle;
    }
    auto weight = weights[groups.empty() ? row : group];
    for (std::size_t k = 0; k < n_outputs; ++k) {
      pairs[row * n_outputs + k] += GradientPair{0.0f, ridge * weight};
    }
  }
};

/** @brief Sums to the squared length of the full Newton step. */
struct FullStep {
  GradientPair const* pairs;
  XGBOOST_DEVICE double operator()(std::size_t i) const {
    double grad = pairs[i].GetGrad();
    return pairs[i].GetHess() > 0 ? grad * grad / pairs[i].GetHess() : 0.0;
  }
};

struct NotFinite {
  GradientPair const* pairs;
  XGBOOST_DEVICE std::size_t operator()(std::size_t i) const {
    using common::simd::kInf;
    return !(std::abs(pairs[i].GetGrad()) < kInf && std::abs(pairs[i].GetHess()) < kInf);
  }
};

struct CurvatureSums {
  double grad{0};
  double hess{0};
  /** @brief The part of `grad` that has next to no curvature. */
  double flat_grad{0};

  XGBOOST_DEVICE CurvatureSums operator+(CurvatureSums const& that) const {
    return {grad + that.grad, hess + that.hess, flat_grad + that.flat_grad};
  }
};

struct SumCurvature {
  GradientPair const* pairs;
  float flat;
  XGBOOST_DEVICE CurvatureSums operator()(std::size_t i) const {
    auto grad = std::abs(pairs[i].GetGrad());
    auto hess = pairs[i].GetHess();
    return {grad, hess, hess <= flat * (grad < 1.0f ? grad : 1.0f) ? grad : 0.0f};
  }
};

/** @brief The objective's own curvature where that is positive, and the stand-in of stall.h. */
struct StandIn {
  GradientPair const* pairs;
  double radius;
  XGBOOST_DEVICE GradientPairPrecise operator()(std::size_t i) const {
    double hess = pairs[i].GetHess();
    auto least = std::abs(pairs[i].GetGrad()) / radius;
    return {hess < 0 ? 0.0 : hess, hess < least ? least : hess};
  }
};

struct WriteStandIn {
  GradientPair* pairs;
  double radius;
  double scale;
  XGBOOST_DEVICE void operator()(std::size_t i) const {
    pairs[i] =
        GradientPair(scale * pairs[i].GetGrad(), scale * StandIn{pairs, radius}(i).GetHess());
  }
};

struct AddPairs {
  GradientPair* pairs;
  GradientPair const* shifts;
  XGBOOST_DEVICE void operator()(std::size_t i) const { pairs[i] += shifts[i]; }
};

/** @brief Moves each part's shifts toward `to - from` by its share. A negative one clears them. */
struct MixShifts {
  GradientPair* shifts;
  GradientPair const* from;
  GradientPair const* to;
  std::size_t n_outputs;
  Parts parts;
  float const* shares;

  XGBOOST_DEVICE void operator()(std::size_t i) const {
    auto share = shares[parts(i / n_outputs, i % n_outputs)];
    shifts[i] = share < 0 ? GradientPair{} : shifts[i] * (1 - share) + (to[i] - from[i]) * share;
  }
};

/** @brief By row: one tree's column of `Parts::ids`. */
struct NumberLeaves {
  bst_node_t const* positions;
  bst_node_t first_node;
  bst_node_t* column;
  std::size_t n_columns;
  XGBOOST_DEVICE void operator()(std::size_t row) const {
    column[row * n_columns] = first_node + tree::SamplePosition::Decode(positions[row]);
  }
};

/** @brief By row of the point: one output's direction times its part's factor, plus any origin. */
struct ScaleDirection {
  obj::LossPoint point;
  std::size_t output;
  Parts parts;
  double const* factors;
  float const* direction;
  float const* origin;
  float* out;

  XGBOOST_DEVICE void operator()(std::size_t j) const {
    auto row = point.Row(j);
    auto i = row * point.n_outputs + output;
    auto step = static_cast<float>(factors[parts(row, output)] * direction[i]);
    out[i] = origin ? origin[i] + step : step;
  }
};

/** @brief A `For<Fn>` for each of the above. */
template <template <typename> class For>
using Each = std::tuple<For<AddRidge>, For<FullStep>, For<NotFinite>, For<SumCurvature>,
                        For<StandIn>, For<WriteStandIn>, For<AddPairs>, For<MixShifts>,
                        For<NumberLeaves>, For<ScaleDirection>>;
}  // namespace xgboost::step::pass

#endif  // XGBOOST_STEP_PASSES_H_
