/**
 * Copyright 2027, XGBoost Contributors
 * \file codebook.h
 * \brief Turns rows into columns of bytes, on which a split is a test of ranges.
 *
 * A numerical column counts the thresholds that a value reaches, and a categorical one numbers the
 * categories. A feature with more than 255 of either has several columns. The code 0 goes left at
 * every split, so it stands for a missing value too. A split that sends missing values right tests
 * one more column, which marks them.
 */
#ifndef XGBOOST_PREDICTOR_CODEBOOK_H_
#define XGBOOST_PREDICTOR_CODEBOOK_H_

#include <cstddef>   // for size_t
#include <cstdint>   // for uint8_t
#include <optional>  // for optional
#include <vector>    // for vector

#include "byte_forest_simd.h"  // for kTileRows
#include "row_source.h"        // for RowSource
#include "xgboost/base.h"      // for bst_feature_t

namespace xgboost::predictor {
class Codebook {
 public:
  /** @brief The splits that have to be possible on a feature. */
  struct Feature {
    /** @brief They are in ascending order. */
    std::vector<float> thresholds;
    std::size_t n_categories{0};
    bool may_be_missing{false};
  };
  explicit Codebook(std::vector<Feature> features);

  /** @brief How many columns a feature will take, by which a caller can judge the cost first. */
  [[nodiscard]] static std::size_t NumColumns(Feature const& feature);
  [[nodiscard]] std::size_t TileSize() const { return n_columns_ * kTileRows; }

  struct Code {
    std::size_t column;
    std::size_t value;
  };
  /** @brief The least code of the values that reach a threshold, if it is in the book. */
  [[nodiscard]] std::optional<Code> OfThreshold(bst_feature_t feature, float threshold) const;
  [[nodiscard]] std::optional<Code> OfCategory(bst_feature_t feature, std::size_t category) const;
  /** @brief The code that marks a missing value, if the feature has a column for those. */
  [[nodiscard]] std::optional<Code> OfMissing(bst_feature_t feature) const;

  /**
   * @brief Encode the rows in [begin, end), or as many as fit in the tile.
   *
   * @return Whether any has a missing value in a feature that may have one.
   */
  bool Encode(RowSource const& rows, std::size_t begin, std::size_t end,
              std::vector<float>* scratch, std::uint8_t* tile) const;

 private:
  struct Entry {
    /** @brief The thresholds of each column in turn, each padded with NaN to a length of 256. */
    std::vector<float> thresholds;
    std::size_t n_thresholds;
    std::size_t n_categories;
    // The feature's numerical, categorical and missing columns start at these, and end at `end`.
    std::size_t numbers, categories, missing, end;
  };
  [[nodiscard]] Entry const* Find(bst_feature_t feature) const;

  std::size_t n_features_;
  std::size_t n_columns_{0};
  // These have an element for each feature that has any column.
  std::vector<bst_feature_t> features_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> entry_of_;
};
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_CODEBOOK_H_
