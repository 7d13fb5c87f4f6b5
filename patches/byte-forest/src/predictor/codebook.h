/**
 * Copyright 2027, XGBoost Contributors
 * \file codebook.h
 * \brief Turns rows into columns of bytes, on which a split is a test of ranges.
 *
 * A numerical column counts the thresholds that a value reaches, and a categorical one numbers the
 * categories. A feature with more than 255 of either has several. The code 0 goes left at every
 * split, so it stands for a missing value too. Splits that send those right test one more column.
 */
#ifndef XGBOOST_PREDICTOR_CODEBOOK_H_
#define XGBOOST_PREDICTOR_CODEBOOK_H_

#include <cstddef>     // for size_t
#include <cstdint>     // for uint8_t
#include <functional>  // for function
#include <optional>    // for optional
#include <vector>      // for vector

#include "byte_forest_simd.h"  // for kTileRows
#include "xgboost/base.h"      // for bst_feature_t

namespace xgboost::predictor {
/** @brief The rows of one page of any matrix. */
struct RowSource {
  /** @brief In the whole matrix. */
  std::size_t first_row;
  std::size_t size;
  /** @brief Writes a row's values that are not missing, each at the index of its feature. */
  std::function<void(std::size_t row, float* out)> read;
  /** @brief Set for data in columns. Writes one feature of some rows, NaN where missing. */
  std::function<void(bst_feature_t, std::size_t begin, std::size_t size, float* out)> read_column;

  /** @param view One of those in data_accessor.h. */
  template <typename View>
  static RowSource Of(View const& view) {
    return {view.base_rowid,
            view.Size(),
            [&view](std::size_t row, float* out) { static_cast<void>(view.DoFill(row, out)); },
            {}};
  }
};

class Codebook {
 public:
  /** @brief The splits that have to be possible on a feature. */
  struct Feature {
    /** @brief Ascending. */
    std::vector<float> thresholds;
    std::size_t n_categories{0};
    bool may_be_missing{false};
  };
  explicit Codebook(std::vector<Feature> features);

  /** @brief What encoding will take, to decide on before paying for it. */
  [[nodiscard]] static std::size_t NumColumns(Feature const& feature);
  [[nodiscard]] std::size_t TileSize() const { return n_columns_ * kTileRows; }

  struct Code {
    std::size_t column;
    std::size_t value;
  };
  /** @brief The least code of the values that reach a threshold, if it is in the book. */
  [[nodiscard]] std::optional<Code> OfThreshold(bst_feature_t feature, float threshold) const;
  [[nodiscard]] std::optional<Code> OfCategory(bst_feature_t feature, std::size_t category) const;
  /** @brief Nothing if no value can be missing. */
  [[nodiscard]] std::optional<Code> OfMissing(bst_feature_t feature) const;

  /**
   * @brief Encode the rows from `begin` on, as many as there are or as fit in the tile.
   *
   * @return Whether any has a missing value in a feature that may have one.
   */
  bool Encode(RowSource const& rows, std::size_t begin, std::vector<float>* scratch,
              std::uint8_t* tile) const;

 private:
  struct Entry {
    bst_feature_t feature;
    /** @brief Those of each column are padded to 256. */
    std::vector<float> thresholds;
    std::size_t n_thresholds;
    std::size_t n_categories;
    // The first column of each kind, and the end of the last.
    std::size_t numbers, categories, missing, end;
  };
  /** @brief Write each entry's values to `scratch`, and return where the first starts. */
  float const* Gather(RowSource const& rows, std::size_t begin, std::vector<float>* scratch) const;
  [[nodiscard]] Entry const* Find(bst_feature_t feature) const;

  std::size_t n_features_;
  std::size_t n_columns_{0};
  /** @brief Of the features that have any column. */
  std::vector<Entry> entries_;
  std::vector<std::size_t> entry_of_;
};
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_CODEBOOK_H_
