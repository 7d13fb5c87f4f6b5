/**
 * Copyright 2027, XGBoost Contributors
 * \file keybook.h
 * \brief Turns rows into columns of keys, on which numbers and categories take the same test.
 *
 * A category's key is its code. A number's key falls as the number rises, so the values that reach
 * a threshold have the keys up to the threshold's own. Either way, only keys below some limit can
 * go right. Unlike the codes of a `Codebook`, keys do not depend on the trees.
 */
#ifndef XGBOOST_PREDICTOR_KEYBOOK_H_
#define XGBOOST_PREDICTOR_KEYBOOK_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint32_t
#include <cstring>  // for memcpy
#include <limits>   // for numeric_limits
#include <vector>   // for vector

#include "row_source.h"    // for RowSource
#include "xgboost/base.h"  // for bst_feature_t

namespace xgboost::predictor {
using Key = std::uint32_t;
inline constexpr Key kMissingKey = std::numeric_limits<Key>::max();

namespace float_bits {
inline constexpr std::uint32_t kSign = 0x80000000, kInfinity = 0x7f800000;

inline std::uint32_t Of(float value) {
  std::uint32_t bits;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}
}  // namespace float_bits

/** @brief The key of any number but NaN. The two zeros share one. */
inline Key KeyOfNumber(float value) {
  auto bits = float_bits::Of(value), magnitude = bits & ~float_bits::kSign;
  return float_bits::kInfinity + (bits == magnitude ? 0 - magnitude : magnitude);
}

class Keybook {
 public:
  explicit Keybook(std::size_t n_features) : offsets_(2 * n_features, kNoColumn) {}

  /** @brief Give a feature a column of one kind, unless it has one. It may have both kinds. */
  void Add(bst_feature_t feature, bool categorical) {
    if (!this->Has(feature, categorical)) {
      offsets_.at(Slot(feature, categorical)) = this->TileSize();
      features_.push_back(feature);
      categorical_.push_back(categorical);
    }
  }
  [[nodiscard]] bool Has(bst_feature_t feature, bool categorical) const {
    return feature < offsets_.size() / 2 && this->Offset(feature, categorical) != kNoColumn;
  }
  /** @brief Where a column starts in a tile. */
  [[nodiscard]] std::uint32_t Offset(bst_feature_t feature, bool categorical) const {
    return offsets_[Slot(feature, categorical)];
  }
  [[nodiscard]] std::size_t NumColumns() const { return features_.size(); }
  [[nodiscard]] std::size_t TileSize() const { return this->NumColumns() * kTileRows; }

  /**
   * @brief Encode the rows in [begin, end), or as many as fit in the tile.
   *
   * @return Whether any has a missing value.
   */
  bool Encode(RowSource const& rows, std::size_t begin, std::size_t end,
              std::vector<float>* scratch, Key* tile) const;

 private:
  static constexpr auto kNoColumn = std::numeric_limits<std::uint32_t>::max();
  static std::size_t Slot(std::size_t feature, bool categorical) {
    return 2 * feature + categorical;
  }

  std::vector<std::uint32_t> offsets_;
  // These have an entry for each column.
  std::vector<bst_feature_t> features_;
  std::vector<bool> categorical_;
};
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_KEYBOOK_H_
