/**
 * Copyright 2027, XGBoost Contributors
 * \file partition_simd.h
 * \brief Kernel that moves the rows of a node to their sides.
 */
#ifndef XGBOOST_TREE_HIST_PARTITION_SIMD_H_
#define XGBOOST_TREE_HIST_PARTITION_SIMD_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint8_t, uint16_t

#include "../../common/simd.h"  // for Isa

namespace xgboost::tree {
/** @brief This many rows share a byte of `sides`, from its lowest bit up. A 1 means right. */
inline constexpr std::size_t kRowsInGroup = 8;

template <common::simd::Isa kIsa>
struct PartitionSimd {
  /**
   * @brief Move the rows that go left to the front, and copy the others to `right`, all in order.
   *
   * @return How many went right.
   */
  static std::size_t Split(std::uint16_t* rows, std::size_t size, std::uint8_t const* sides,
                           std::uint16_t* right);
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_PARTITION_SIMD_H_
