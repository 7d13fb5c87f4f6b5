/**
 * Copyright 2027, XGBoost Contributors
 * \file byte_forest_simd.cc
 * \brief Kernels of the byte forest, built for each instruction set.
 */
#include "byte_forest_simd.h"

#include "../common/simd_batch.h"  // for ByteBatch

namespace xgboost::predictor {
namespace simd = common::simd;

template <simd::Isa kIsa>
void ByteForestSimd<kIsa>::EncodeNumbers(float const* values, float const* thresholds,
                                         std::size_t n_thresholds, std::uint8_t* out) {
  // With few thresholds, comparing with all of them in vectors beats a binary search. With many,
  // only every eighth is compared in vectors, and three steps of binary search find the rest.
  constexpr std::size_t kBatches = 4;
  std::size_t const stride = n_thresholds > 8 * simd::kLanes ? 8 : 1;
  float counts[kTileRows];
  for (std::size_t i = 0; i < kTileRows; i += kBatches * simd::kLanes) {
    simd::Batch batches[kBatches], sums[kBatches];
    for (std::size_t k = 0; k < kBatches; ++k) {
      batches[k] = simd::LoadBatch(values + i + k * simd::kLanes);
      sums[k] = simd::Batch(0.0f);
    }
    for (auto t = stride; t <= n_thresholds; t += stride) {
      simd::Batch const threshold(thresholds[t - 1]),
          reached(static_cast<float>(static_cast<int>(t)));
      for (std::size_t k = 0; k < kBatches; ++k) {
        sums[k] = simd::Where(batches[k] >= threshold, reached, sums[k]);
      }
    }
    for (std::size_t k = 0; k < kBatches; ++k) {
      simd::StoreBatch(sums[k], counts + i + k * simd::kLanes);
    }
  }
  if (stride == 1) {
    for (std::size_t i = 0; i < kTileRows; ++i) {
      out[i] = static_cast<std::uint8_t>(static_cast<int>(counts[i]));
    }
    return;
  }
  for (std::size_t i = 0; i < kTileRows; ++i) {
    std::size_t count = static_cast<int>(counts[i]);
    count += 4 * std::size_t{values[i] >= thresholds[count + 3]};
    count += 2 * std::size_t{values[i] >= thresholds[count + 1]};
    out[i] = static_cast<std::uint8_t>(count + (values[i] >= thresholds[count]));
  }
}

template <simd::Isa kIsa>
void ByteForestSimd<kIsa>::EncodeCategories(float const* values, float first, std::uint8_t* out) {
  float ranks[kTileRows];
  for (std::size_t i = 0; i < kTileRows; i += simd::kLanes) {
    auto rank = simd::LoadBatch(values + i) - simd::Batch(first);
    auto inside = rank >= simd::Batch(0.0f) && rank < simd::Batch(float{kMaxCodes});
    simd::StoreBatch(simd::Where(inside, rank, simd::Batch(-1.0f)), ranks + i);
  }
  for (std::size_t i = 0; i < kTileRows; ++i) {
    out[i] = static_cast<std::uint8_t>(static_cast<int>(ranks[i]) + 1);
  }
}

template <simd::Isa kIsa>
bool ByteForestSimd<kIsa>::EncodeMissing(float const* values, std::uint8_t* __restrict out) {
  std::uint8_t any = 0;
  for (std::size_t i = 0; i < kTileRows; ++i) {
    any |= out[i] = values[i] != values[i];
  }
  return any != 0;
}

template <simd::Isa kIsa>
void ByteForestSimd<kIsa>::Walk(Move const* begin, Move const* end, std::uint8_t const* tile,
                                std::uint8_t* leaves) {
  using simd::ByteBatch;
  constexpr std::size_t kWidth = sizeof(ByteBatch);
  // Each move is applied to as many batches of rows as can stay in registers.
  constexpr std::size_t kBatches = kTileRows / kWidth < 8 ? kTileRows / kWidth : 8;
  for (std::size_t row = 0; row < kTileRows; row += kBatches * kWidth) {
    ByteBatch at[kBatches];
    for (auto& batch : at) {
      batch = ByteBatch(0);
    }
    for (auto const* move = begin; move != end; ++move) {
      auto const* codes = reinterpret_cast<std::int8_t const*>(tile + move->offset + row);
      auto bias = simd::RepeatBytes(move->bias), limit = simd::RepeatBytes(move->limit);
      auto from = simd::RepeatBytes(move->from), to = simd::RepeatBytes(move->to);
      for (std::size_t k = 0; k < kBatches; ++k) {
        auto shifted = static_cast<ByteBatch>(simd::LoadBatch(codes + k * kWidth) + bias);
        at[k] = simd::Where<ByteBatch>((shifted < limit) & (at[k] == from), to, at[k]);
      }
    }
    for (std::size_t k = 0; k < kBatches; ++k) {
      simd::StoreBatch(at[k], reinterpret_cast<std::int8_t*>(leaves + row + k * kWidth));
    }
  }
}

template struct ByteForestSimd<simd::kTarget>;
}  // namespace xgboost::predictor
