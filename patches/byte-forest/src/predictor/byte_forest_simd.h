/**
 * Copyright 2027, XGBoost Contributors
 * \file byte_forest_simd.h
 * \brief Kernels that turn a tile of rows into bytes, and move it through trees.
 */
#ifndef XGBOOST_PREDICTOR_BYTE_FOREST_SIMD_H_
#define XGBOOST_PREDICTOR_BYTE_FOREST_SIMD_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint8_t, uint32_t

#include "../common/simd.h"  // for Isa

namespace xgboost::predictor {
/** @brief A tile holds each column's bytes for this many rows, one column after the other. */
inline constexpr std::size_t kTileRows = 256;
/** @brief A column codes at most this many thresholds or categories. The code 0 means none. */
inline constexpr std::size_t kMaxCodes = 255;

/**
 * @brief Moves the rows that are at one leaf, and have a code in some range, to another leaf.
 *
 * Number a tree's leaves from left to right, and start all rows at the first. In preorder, a split
 * finds its rows at the first leaf of its left side, and moves some to the first of its right.
 */
struct Move {
  /** @brief Where the tested column starts in the tile. */
  std::uint32_t offset;
  // Each of these holds one byte, repeated four times so that a plain load can fill a vector with
  // it. A code is in range if `code + bias < limit`, as signed bytes.
  std::uint32_t bias;
  std::uint32_t limit;
  std::uint32_t from;
  std::uint32_t to;

  /** @brief The range includes both `low` and `high`. It must not cover all 256 codes. */
  static Move Of(std::size_t column, std::size_t low, std::size_t high, std::size_t from,
                 std::size_t to);
};

template <common::simd::Isa kIsa>
struct ByteForestSimd {
  /**
   * @brief For each of a tile's values, count the thresholds that it reaches.
   *
   * The thresholds ascend, and their array is padded with NaN to a length of 256.
   */
  static void EncodeNumbers(float const* values, float const* thresholds, std::size_t n_thresholds,
                            std::uint8_t* out);
  /** @brief Code the 255 categories from `first` on as 1 to 255, and any other value as 0. */
  static void EncodeCategories(float const* values, float first, std::uint8_t* out);
  /** @brief Write 1 for a missing value, and return whether there is any. */
  static bool EncodeMissing(float const* values, std::uint8_t* out);

  /** @brief Write the leaf of each row. */
  static void Walk(Move const* begin, Move const* end, std::uint8_t const* tile,
                   std::uint8_t* leaves);
};
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_BYTE_FOREST_SIMD_H_
