/**
 * Copyright 2027, XGBoost Contributors
 * \file partition_simd.cc
 * \brief Kernel that moves the rows of a node to their sides, built for each instruction set.
 */
#include "partition_simd.h"

#include "../../common/simd_batch.h"  // for kTarget

namespace xgboost::tree {
namespace simd = common::simd;

namespace {
/** @brief For each byte, the shuffle that packs the rows whose bits are set, and their number. */
struct Packings {
  std::uint8_t shuffles[256][2 * kRowsInGroup]{};
  std::uint8_t sizes[256]{};

  constexpr Packings() {
    for (std::size_t bits = 0; bits < 256; ++bits) {
      for (std::uint8_t row = 0; row < kRowsInGroup; ++row) {
        if ((bits >> row) & 1) {
          shuffles[bits][2 * sizes[bits]] = 2 * row;
          shuffles[bits][2 * sizes[bits]++ + 1] = 2 * row + 1;
        }
      }
    }
  }
};
[[maybe_unused]] constexpr Packings kPackings;
}  // namespace

template <simd::Isa kIsa>
std::size_t PartitionSimd<kIsa>::Split(std::uint16_t* rows, std::size_t size,
                                       std::uint8_t const* sides, std::uint16_t* right) {
  std::size_t i = 0;
  std::size_t n_right = 0;
#if defined(XGBOOST_SIMD_TARGET)
  if constexpr (kIsa != simd::Isa::kSse2) {  // SSE2 has no instruction to shuffle bytes.
    using Group =
        xsimd::batch<std::uint8_t,
                     std::conditional_t<kIsa == simd::Isa::kNeon, xsimd::neon64, xsimd::ssse3>>;
    for (; i + kRowsInGroup <= size; i += kRowsInGroup) {
      // Each store writes a whole group, but never over a row that is still to be read.
      auto bits = sides[i / kRowsInGroup];
      auto group = Group::load_unaligned(reinterpret_cast<std::uint8_t const*>(rows + i));
      auto pack = [&](std::uint8_t chosen, std::uint16_t* out) {
        xsimd::swizzle(group, Group::load_unaligned(kPackings.shuffles[chosen]))
            .store_unaligned(reinterpret_cast<std::uint8_t*>(out));
      };
      pack(bits, right + n_right);
      pack(~bits, rows + i - n_right);
      n_right += kPackings.sizes[bits];
    }
  }
#endif  // defined(XGBOOST_SIMD_TARGET)
  for (; i < size; ++i) {
    // Write each row to both sides, and keep it on one. A branch would be mispredicted.
    right[n_right] = rows[i - n_right] = rows[i];
    n_right += (sides[i / kRowsInGroup] >> (i % kRowsInGroup)) & 1;
  }
  return n_right;
}

template struct PartitionSimd<simd::kTarget>;
}  // namespace xgboost::tree
