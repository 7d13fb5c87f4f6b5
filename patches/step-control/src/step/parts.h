/**
 * Copyright 2027, XGBoost Contributors
 * \file parts.h
 * \brief Sums over rows, apart for each part of a round.
 */
#ifndef XGBOOST_STEP_PARTS_H_
#define XGBOOST_STEP_PARTS_H_

#include <cstddef>  // for size_t
#include <tuple>    // for tuple

#include "../objective/loss_point.h"  // for LossPoint
#include "aicn.h"                     // for PerPart
#include "xgboost/base.h"             // for GradientPair, bst_node_t
#include "xgboost/context.h"          // for Context

namespace xgboost::step {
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

// Each of these gives `n_terms` values for the i-th row of a point.
struct SlopeTerms {
  std::size_t n_terms;
  GradientPair const* pairs;
  float const* direction;
  XGBOOST_DEVICE double operator()(std::size_t i, std::size_t k) const {
    return static_cast<double>(pairs[i * n_terms + k].GetGrad()) * direction[i * n_terms + k];
  }
};

struct StoredTerms {
  std::size_t n_terms;
  double const* values;
  XGBOOST_DEVICE double operator()(std::size_t i, std::size_t k) const {
    return values[i * n_terms + k];
  }
};

template <typename Terms>
struct SumByPartKernel {
  using Signature = PerPart(Context const*, obj::LossPoint const&, Parts const&, Terms const&);
};

template <template <typename> class For>
using EachTerms = std::tuple<For<SlopeTerms>, For<StoredTerms>>;
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_PARTS_H_
