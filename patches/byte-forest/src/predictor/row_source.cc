/**
 * Copyright 2027, XGBoost Contributors
 * \file row_source.cc
 * \brief Reads the rows of any matrix, a tile at a time, as columns.
 */
#include "row_source.h"

#include <algorithm>  // for fill_n, min
#include <limits>     // for numeric_limits

namespace xgboost::predictor {
float const* GatherTile(RowSource const& rows, std::size_t begin, std::size_t end,
                        std::vector<bst_feature_t> const& features, std::size_t n_features,
                        std::vector<float>* scratch) {
  // Rows are transposed in groups that fill one cache line of each column.
  constexpr std::size_t kGroup = 16;
  scratch->resize(kGroup * n_features + kGatherStride * features.size());
  auto* const group = scratch->data();
  auto* const columns = group + kGroup * n_features;
  auto size = std::min(kTileRows, end - begin);
  for (std::size_t k = 0; rows.read_column && k < features.size(); ++k) {
    rows.read_column(features[k], begin, size, columns + k * kGatherStride);
  }
  for (std::size_t row = 0; !rows.read_column && row < size; row += kGroup) {
    std::fill_n(group, kGroup * n_features, std::numeric_limits<float>::quiet_NaN());
    for (std::size_t i = 0; i < std::min(kGroup, size - row); ++i) {
      rows.read(begin + row + i, group + i * n_features);
    }
    for (std::size_t k = 0; k < features.size(); ++k) {
      auto const* from = group + features[k];
      for (std::size_t i = 0; i < kGroup; ++i) {
        columns[k * kGatherStride + row + i] = from[i * n_features];
      }
    }
  }
  // Rows past the end are filled with zeros, so that they do not count as having missing values.
  for (std::size_t k = 0; k < features.size(); ++k) {
    std::fill_n(columns + k * kGatherStride + size, kTileRows - size, 0.0f);
  }
  return columns;
}
}  // namespace xgboost::predictor
