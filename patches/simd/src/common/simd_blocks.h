/**
 * Copyright 2027, XGBoost Contributors
 * \file simd_blocks.h
 * \brief Cuts a row-major matrix into the blocks that vector kernels take.
 */
#ifndef XGBOOST_COMMON_SIMD_BLOCKS_H_
#define XGBOOST_COMMON_SIMD_BLOCKS_H_

#include <array>    // for array
#include <cstddef>  // for size_t

#include "pass.h"          // for ThreadsFor
#include "simd.h"          // for kBlockSize
#include "xgboost/span.h"  // for Span

namespace xgboost::common::simd {
using common::ThreadsFor;

/** @brief Optional row weights, as one weight for each element of a block. */
class BlockWeights {
 public:
  BlockWeights(Span<float const> weights, std::size_t n_targets, std::size_t begin,
               std::size_t size) {
    if (weights.empty()) {
      data_ = kOnes.data();
    } else if (n_targets == 1) {
      data_ = weights.subspan(begin, size).data();
    } else {
      auto row = begin / n_targets;
      auto target = begin % n_targets;
      for (std::size_t i = 0; i < size; ++i) {
        repeated_[i] = weights[row];
        if (++target == n_targets) {
          target = 0;
          ++row;
        }
      }
      data_ = repeated_.data();
    }
  }
  BlockWeights(BlockWeights const&) = delete;
  BlockWeights& operator=(BlockWeights const&) = delete;

  [[nodiscard]] float const* Data() const { return data_; }

 private:
  using Block = std::array<float, kBlockSize>;
  static constexpr Block kOnes = [] {
    Block ones{};
    for (auto& one : ones) {
      one = 1.0f;
    }
    return ones;
  }();

  Block repeated_;
  float const* data_;
};
}  // namespace xgboost::common::simd

#endif  // XGBOOST_COMMON_SIMD_BLOCKS_H_
