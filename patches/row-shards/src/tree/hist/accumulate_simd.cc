/**
 * Copyright 2027, XGBoost Contributors
 * \file accumulate_simd.cc
 * \brief Kernels that add rows to a histogram, built for each instruction set.
 */
#include "accumulate_simd.h"

#include "../../common/simd_batch.h"  // for kTarget

namespace xgboost::tree {
namespace simd = common::simd;

namespace {
// One pass over the rows takes few enough features that each keeps its histogram's address in a
// register. Where it can, it also keeps to as many bins as fit in the L1 cache.
constexpr std::size_t kMaxWidth = 11;
constexpr std::size_t kMaxBins = 2048;
// Wide rows are taken a tile at a time, which stays in the L2 cache between its passes.
constexpr std::size_t kTileRows = 1024;
constexpr std::size_t kTileFeatures = 64;
constexpr std::size_t kLookAhead = 16;

inline void Prefetch([[maybe_unused]] void const* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#endif
}

struct Pair {
  double grad;
  double hess;

  Pair(RowBatch const& batch, std::size_t row)
      : grad{batch.pairs[2 * row]}, hess{batch.pairs[2 * row + 1]} {}
  void AddTo(double* bin) const {
    bin[0] += grad;
    bin[1] += hess;
  }
};

/**
 * @brief Add `width` features of each row.
 *
 * It recurses until `kWidth` equals `width`, since the compiler unrolls the loop over a row only if
 * its length is a constant.
 */
template <std::size_t kWidth, typename Bin>
void Pass(std::size_t width, RowBatch const batch, Bin const* bins, std::size_t stride,
          std::uint32_t const* first_bins) {
  if constexpr (kWidth > 1) {
    if (width < kWidth) {
      return Pass<kWidth - 1>(width, batch, bins, stride, first_bins);
    }
  }
  double* histograms[kWidth];
  for (std::size_t j = 0; j < kWidth; ++j) {
    histograms[j] = batch.histogram + 2 * std::size_t{first_bins[j]};
  }
  auto add = [&](std::size_t row) {
    Pair const pair{batch, row};
    auto const* row_bins = bins + row * stride;
    for (std::size_t j = 0; j < kWidth; ++j) {
      pair.AddTo(histograms[j] + 2 * std::size_t{row_bins[j]});
    }
  };
  std::size_t i = 0;
  for (; i + kLookAhead < batch.size; ++i) {
    std::size_t const ahead = batch.rows[i + kLookAhead];
    Prefetch(bins + ahead * stride);
    Prefetch(batch.pairs + 2 * ahead);
    add(batch.rows[i]);
  }
  for (; i < batch.size; ++i) {
    add(batch.rows[i]);
  }
}
}  // namespace

template <simd::Isa kIsa>
template <typename Bin>
void AccumulateSimd<kIsa>::Dense(RowBatch const& batch, Bin const* bins, std::size_t n_features,
                                 std::uint32_t const* first_bins, std::size_t begin,
                                 std::size_t end) {
  auto least = [](std::size_t a, std::size_t b) { return a < b ? a : b; };
  for (; begin < end; begin += kTileFeatures) {
    auto tile_end = least(begin + kTileFeatures, end);
    // The passes are of nearly equal width, since a narrow one would wait on memory.
    auto n_tile = tile_end - begin;
    auto for_width = (n_tile + kMaxWidth - 1) / kMaxWidth;
    auto for_cache = (first_bins[tile_end] - first_bins[begin] + kMaxBins - 1) / kMaxBins;
    auto n_passes = for_width < for_cache ? least(for_cache, (n_tile + 7) / 8) : for_width;
    auto tile_rows = n_passes == 1 ? batch.size : kTileRows;
    for (std::size_t i = 0; i < batch.size; i += tile_rows) {
      RowBatch tile{batch.rows + i, least(tile_rows, batch.size - i), batch.pairs, batch.histogram};
      for (std::size_t pass = 0; pass < n_passes; ++pass) {
        auto from = begin + pass * n_tile / n_passes;
        auto to = begin + (pass + 1) * n_tile / n_passes;
        Pass<kMaxWidth>(to - from, tile, bins + from, n_features, first_bins + from);
      }
    }
  }
}

template <simd::Isa kIsa>
void AccumulateSimd<kIsa>::Sparse(RowBatch const& batch, std::uint32_t const* bins,
                                  std::size_t const* starts) {
  auto* const histogram = batch.histogram;
  for (std::size_t i = 0; i < batch.size; ++i) {
    if (i + kLookAhead < batch.size) {
      std::size_t const ahead = batch.rows[i + kLookAhead / 2];
      Prefetch(starts + batch.rows[i + kLookAhead]);
      Prefetch(bins + starts[ahead]);
      Prefetch(bins + starts[ahead + 1] - (starts[ahead + 1] != 0));
      Prefetch(batch.pairs + 2 * ahead);
    }
    std::size_t const row = batch.rows[i];
    Pair const pair{batch, row};
    for (auto k = starts[row], end = starts[row + 1]; k < end; ++k) {
      pair.AddTo(histogram + 2 * std::size_t{bins[k]});
    }
  }
}

template struct AccumulateSimd<simd::kTarget>;
template void AccumulateSimd<simd::kTarget>::Dense(RowBatch const&, std::uint8_t const*,
                                                   std::size_t, std::uint32_t const*, std::size_t,
                                                   std::size_t);
template void AccumulateSimd<simd::kTarget>::Dense(RowBatch const&, std::uint16_t const*,
                                                   std::size_t, std::uint32_t const*, std::size_t,
                                                   std::size_t);
template void AccumulateSimd<simd::kTarget>::Dense(RowBatch const&, std::uint32_t const*,
                                                   std::size_t, std::uint32_t const*, std::size_t,
                                                   std::size_t);
}  // namespace xgboost::tree
