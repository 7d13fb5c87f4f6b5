/**
 * Copyright 2027, XGBoost Contributors
 * \file accumulate_simd.h
 * \brief Kernels that add rows to a histogram.
 */
#ifndef XGBOOST_TREE_HIST_ACCUMULATE_SIMD_H_
#define XGBOOST_TREE_HIST_ACCUMULATE_SIMD_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint16_t, uint32_t

#include "../../common/simd.h"  // for Isa

namespace xgboost::tree {
/** @brief Some rows of a shard. Gradient pairs and the bins of a histogram are two numbers each. */
struct RowBatch {
  std::uint16_t const* rows;
  std::size_t size;
  /** @brief This points to the shard's first row, as do the other arrays that go by row. */
  float const* pairs;
  double* histogram;
};

template <common::simd::Isa kIsa>
struct AccumulateSimd {
  /**
   * @brief Add the features in [begin, end) of a row-major matrix with no missing values.
   *
   * @param bins       Each value's bin, counted from the first bin of its feature.
   * @param first_bins Where each feature starts in the histogram, followed by the histogram's size.
   */
  template <typename Bin>
  static void Dense(RowBatch const& batch, Bin const* bins, std::size_t n_features,
                    std::uint32_t const* first_bins, std::size_t begin, std::size_t end);
  /**
   * @brief Add sparse rows.
   *
   * From `starts[row]` on, `bins` lists the row's bins in the histogram.
   */
  static void Sparse(RowBatch const& batch, std::uint32_t const* bins, std::size_t const* starts);
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_ACCUMULATE_SIMD_H_
