/**
 * Copyright 2027, XGBoost Contributors
 * \file parts.h
 * \brief The parts of a round, each of which can be scaled by a factor of its own.
 */
#ifndef XGBOOST_STEP_PARTS_H_
#define XGBOOST_STEP_PARTS_H_

#include <cstddef>  // for size_t
#include <vector>   // for vector

#include "xgboost/base.h"  // for bst_node_t

namespace xgboost::step {
/** @brief A number for each part. The only part is the whole round, or each node is a part. */
using PerPart = std::vector<double>;

/** @brief The part that each output of each row belongs to. */
struct Parts {
  std::size_t count{1};
  /** @brief Row-major, with one column or one for each output. Null if there is only one part. */
  bst_node_t const* ids{nullptr};
  std::size_t n_columns{1};

  XGBOOST_DEVICE bst_node_t operator()(std::size_t row, std::size_t output) const {
    return ids ? ids[row * n_columns + (n_columns == 1 ? 0 : output)] : 0;
  }
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_PARTS_H_
