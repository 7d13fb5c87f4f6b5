/**
 * Copyright 2027, XGBoost Contributors
 * \file feature_bundles.h
 * \brief Features of few bins, packed so that one addition to a histogram serves them all.
 *
 * A bundle has a cell for each combination of its features' bins. Rows are added to the cells,
 * whose sums along each feature are then its bins. A missing value is one more code, so a table
 * with gaps becomes a dense one.
 */
#ifndef XGBOOST_TREE_HIST_FEATURE_BUNDLES_H_
#define XGBOOST_TREE_HIST_FEATURE_BUNDLES_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint8_t, uint16_t, uint32_t
#include <memory>   // for weak_ptr
#include <variant>  // for variant
#include <vector>   // for vector

#include "../../data/gradient_index.h"  // for GHistIndexMatrix
#include "xgboost/context.h"            // for Context

namespace xgboost::tree {
class FeatureBundles {
 public:
  /** @brief For each row, the cell that it falls into in each bundle. */
  using Codes = std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>>;

  /**
   * @brief Pack a page's features into bundles, unless the last call has packed the same page.
   *
   * If bundles would not save time, there are none.
   */
  void Reset(Context const* ctx, GHistIndexMatrix const& page);

  [[nodiscard]] std::size_t Size() const { return bundles_.size(); }
  [[nodiscard]] Codes const& Rows() const { return codes_; }
  /** @brief Where each bundle's cells start, followed by the total number of cells. */
  [[nodiscard]] std::vector<std::uint32_t> const& FirstCells() const { return first_cells_; }
  /** @brief Whether the bundles save more time than their cells cost, for a node of this size. */
  [[nodiscard]] bool PayFor(double n_rows) const { return !bundles_.empty() && n_rows > min_rows_; }

  /**
   * @brief Sum a bundle's cells into the bins of its features. This overwrites the cells.
   *
   * @param sibling Unless it is empty, those bins are also subtracted from this histogram.
   */
  void Spread(std::size_t bundle, GradientPairPrecise* cells, common::GHistRow histogram,
              common::GHistRow sibling) const;

 private:
  struct Member {
    bst_feature_t feature;
    std::uint32_t first_bin;
    /** @brief 1 if the code 0 stands for a missing value, and otherwise 0. */
    std::uint32_t first_code;
    std::uint32_t n_codes;
  };
  struct Bundle {
    /** @brief A cell's number has one digit for each member, and the first is the highest. */
    std::vector<Member> members;
    std::uint32_t n_cells{1};
  };

  void Choose(GHistIndexMatrix const& page);
  /** @brief Write each row's cells, and return false if some row has a feature twice. */
  template <typename Code>
  bool Encode(Context const* ctx, GHistIndexMatrix const& page);

  std::weak_ptr<void const> source_;
  std::vector<Bundle> bundles_;
  std::vector<std::uint32_t> first_cells_;
  double min_rows_{0.0};
  Codes codes_;
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_FEATURE_BUNDLES_H_
