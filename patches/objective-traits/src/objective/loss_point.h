/**
 * Copyright 2027, XGBoost Contributors
 * \file loss_point.h
 * \brief The margins, labels and weights at which a loss is evaluated.
 */
#ifndef XGBOOST_OBJECTIVE_LOSS_POINT_H_
#define XGBOOST_OBJECTIVE_LOSS_POINT_H_

#include <cstddef>  // for size_t

#include "../common/simd_math.h"  // for XGBOOST_SIMD_INLINE

namespace xgboost::obj {
/**
 * @brief The margins `start + scale * direction`, formed in double precision as they are read.
 *
 * Both arrays are row-major, with `n_outputs` columns. All pointers are on the context's device.
 */
struct LossPoint {
  float const* start;
  std::size_t n_rows;
  std::size_t n_outputs;
  /** @brief Null for the start itself. */
  float const* direction{nullptr};
  double scale{0.0};
  /** @brief If given, only these `n_rows` rows are evaluated. */
  std::size_t const* rows{nullptr};

  [[nodiscard]] XGBOOST_SIMD_INLINE std::size_t Row(std::size_t i) const {
    return rows ? rows[i] : i;
  }
  /** @param element A position in the arrays. */
  [[nodiscard]] XGBOOST_SIMD_INLINE double Margin(std::size_t element) const {
    return direction ? start[element] + scale * direction[element] : start[element];
  }
};

/** @brief A point, with the labels and weights of its rows. */
struct LossInputs {
  LossPoint point;
  /** @brief Either one column, or one for each output. */
  float const* labels;
  std::size_t n_labels;
  /** @brief Null if the rows have no weights. */
  float const* weights;
};

/** @brief The base of a row's loss that takes (margin, label, output). */
struct PerElement {};
/** @brief The base of one that takes (a function from output to margin, outputs, label). */
struct PerRow {};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_LOSS_POINT_H_
