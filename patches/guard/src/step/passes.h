/**
 * Copyright 2027, XGBoost Contributors
 * \file passes.h
 * \brief The guard's passes over rows. Elements are rows by outputs, in row-major order.
 */
#ifndef XGBOOST_STEP_PASSES_H_
#define XGBOOST_STEP_PASSES_H_

#include <cmath>    // for abs
#include <cstddef>  // for size_t

#include "../common/simd_math.h"      // for kInf
#include "../objective/loss_point.h"  // for LossPoint
#include "../tree/sample_position.h"  // for SamplePosition
#include "parts.h"                    // for Parts
#include "xgboost/base.h"             // for GradientPair

namespace xgboost::step::pass {
/** @brief Counts the pairs that hold a NaN or an infinity. */
struct NotFinite {
  GradientPair const* pairs;
  XGBOOST_DEVICE std::size_t operator()(std::size_t i) const {
    using common::simd::kInf;
    return !(std::abs(pairs[i].GetGrad()) < kInf && std::abs(pairs[i].GetHess()) < kInf);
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

/** @brief Writes one tree's column of `Parts::ids`, row by row. */
struct NumberLeaves {
  bst_node_t const* positions;
  bst_node_t first_node;
  bst_node_t* column;
  std::size_t n_columns;
  XGBOOST_DEVICE void operator()(std::size_t row) const {
    column[row * n_columns] = first_node + tree::SamplePosition::Decode(positions[row]);
  }
};

/** @brief For each row of the point, writes one output's scaled direction, plus any origin. */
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

/** @brief A pass by part, which gives each element's gradient times its direction. */
struct SlopeByPart {
  Parts parts;
  std::size_t n_outputs;
  GradientPair const* pairs;
  float const* direction;

  XGBOOST_DEVICE bst_node_t Part(std::size_t row, std::size_t k) const { return parts(row, k); }
  XGBOOST_DEVICE double operator()(std::size_t row, std::size_t k) const {
    auto i = row * n_outputs + k;
    return static_cast<double>(pairs[i].GetGrad()) * direction[i];
  }
};

/** @brief A pass by part, which gives values that are stored in the order of a point's rows. */
struct StoredByPart {
  Parts parts;
  obj::LossPoint point;
  std::size_t n_terms;
  double const* values;

  XGBOOST_DEVICE bst_node_t Part(std::size_t i, std::size_t k) const {
    return parts(point.Row(i), k);
  }
  XGBOOST_DEVICE double operator()(std::size_t i, std::size_t k) const {
    return values[i * n_terms + k];
  }
};
}  // namespace xgboost::step::pass

#endif  // XGBOOST_STEP_PASSES_H_
