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
  /** @brief From the sums of either child. */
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
  /** @brief Two doubles each. */
  double const* bins;
  std::size_t n_bins;
  /** @brief The sums of the bins. For children of one bin, on entry what each adds to it. */
  double grad;
  double hess;
  /** @brief 0 if no split leaves the least Hessian on both sides. */
  double highest;
};

/** @brief The children that a scan tries. */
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
