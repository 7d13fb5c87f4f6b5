/**
 * Copyright 2027, XGBoost Contributors
 * \file split_screen_simd.h
 * \brief The highest score among the splits of one feature.
 */
#ifndef XGBOOST_TREE_HIST_SPLIT_SCREEN_SIMD_H_
#define XGBOOST_TREE_HIST_SPLIT_SCREEN_SIMD_H_

#include <cstddef>  // for size_t

#include "../../common/simd.h"       // for Isa
#include "../../common/simd_math.h"  // for XGBOOST_SIMD_INLINE

namespace xgboost::tree {
/** @brief Scores a split by G^2 / (H + lambda) of its children, which no constraint can raise. */
struct SplitScore {
  double parent_grad;
  double parent_hess;
  double lambda;

  template <typename T>
  struct Fraction {
    T numerator;
    T denominator;
  };
  /** @brief The score of a split from either child's sums, as a fraction to spare a division. */
  template <typename T>
  XGBOOST_SIMD_INLINE Fraction<T> operator()(T grad, T hess) const {
    auto other_grad = T(parent_grad) - grad;
    auto weight = hess + T(lambda);
    auto other_weight = (T(parent_hess) - hess) + T(lambda);
    return {grad * grad * other_weight + other_grad * other_grad * weight, weight * other_weight};
  }
};

/** @brief One pass over the bins of a feature. */
struct BinScan {
  /** @brief Each bin is two doubles: the sums of the gradient and of the Hessian. */
  double const* bins;
  std::size_t n_bins;
  /**
   * @brief On return, these are the sums over all bins.
   *
   * Under `Children::kOneBin` they are also an input, which is added to each bin to put the missing
   * values on its side.
   */
  double grad;
  double hess;
  /** @brief The highest score found. It is 0 if no split has `min_hess` on both sides. */
  double highest;
};

/** @brief Whether a scan makes one child from the first bins, the last bins, or a single bin. */
enum class Children { kFirstBins, kLastBins, kOneBin };

template <common::simd::Isa kIsa>
struct SplitScreenSimd {
  /**
   * @brief Run the scans, one in each lane. That is fastest if neighbours are of like length.
   *
   * A lane adds its bins in the evaluator's order, so both see the very same sums.
   */
  static void Run(SplitScore score, double min_hess, Children children, BinScan* scans,
                  std::size_t n_scans);
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_SPLIT_SCREEN_SIMD_H_
