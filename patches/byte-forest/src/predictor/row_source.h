/**
 * Copyright 2027, XGBoost Contributors
 * \file row_source.h
 * \brief Reads the rows of any matrix, a tile at a time, as columns.
 */
#ifndef XGBOOST_PREDICTOR_ROW_SOURCE_H_
#define XGBOOST_PREDICTOR_ROW_SOURCE_H_

#include <cstddef>     // for size_t
#include <functional>  // for function
#include <vector>      // for vector

#include "byte_forest_simd.h"  // for kTileRows
#include "xgboost/base.h"      // for bst_feature_t

namespace xgboost::predictor {
/** @brief The rows of one page of any matrix. */
struct RowSource {
  /** @brief The number of the page's first row in the whole matrix. */
  std::size_t first_row;
  std::size_t size;
  /** @brief Writes a row's values that are not missing, each at the index of its feature. */
  std::function<void(std::size_t row, float* out)> read;
  /**
   * @brief It is set only for data that is stored by columns.
   *
   * It writes one feature of some rows, with NaN where a value is missing.
   */
  std::function<void(bst_feature_t, std::size_t begin, std::size_t size, float* out)> read_column;

  /** @brief Read rows through one of the views in data_accessor.h, which has to stay alive. */
  template <typename View>
  static RowSource Of(View const& view) {
    return {view.base_rowid,
            view.Size(),
            [&view](std::size_t row, float* out) { static_cast<void>(view.DoFill(row, out)); },
            {}};
  }
};

/**
 * @brief How far apart `GatherTile` puts its columns.
 *
 * It is a little more than a tile, so that they do not all compete for the same set of the cache.
 */
inline constexpr std::size_t kGatherStride = kTileRows + 16;

/**
 * @brief Write a column to `scratch` for each of `features`, and return where the first starts.
 *
 * It takes the rows in [begin, end), or as many as fit in a tile. A missing value is NaN, and the
 * rest of the tile is filled with zeros.
 *
 * @param n_features How many features the model has, which is at least as many as the rows do.
 */
float const* GatherTile(RowSource const& rows, std::size_t begin, std::size_t end,
                        std::vector<bst_feature_t> const& features, std::size_t n_features,
                        std::vector<float>* scratch);
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_ROW_SOURCE_H_
