/**
 * Copyright 2027, XGBoost Contributors
 * \file split_screen_simd.cc
 * \brief The highest score among the splits of each feature, built for each instruction set.
 */
#include "split_screen_simd.h"

#include "../../common/simd_batch.h"  // for WideBatch

namespace xgboost::tree {
namespace simd = common::simd;

namespace {
using simd::WideBatch;
constexpr std::size_t kLanes = simd::kWideLanes;
// A chunk is the doubles that one scan reads at a time. It holds whole bins, of two doubles each.
constexpr std::size_t kChunkSize = kLanes < 2 ? 2 : kLanes;
constexpr std::size_t kBinsInChunk = kChunkSize / 2;

/** @brief Hands out a scan's chunks, then its last few bins padded with zeros, then only zeros. */
template <bool kBackward>
class Reader {
 public:
  void Open(double const* bins, std::size_t n_bins) {
    auto n_last = n_bins % kBinsInChunk;
    auto const* last = kBackward ? bins : bins + 2 * (n_bins - n_last);
    for (std::size_t i = 0; i < 2 * n_last; ++i) {
      padded_[i] = last[i];
    }
    n_whole_ = n_bins / kBinsInChunk;
    has_last_ = n_last != 0;
    next_ = kBackward && n_whole_ != 0 ? bins + 2 * n_bins - kChunkSize : bins;
  }

  /**
   * @brief How many chunks can be read from `First()` on, `Stride()` apart.
   *
   * It is 0 once only zeros are left.
   */
  [[nodiscard]] std::size_t RunLength() const { return n_whole_ != 0 ? n_whole_ : has_last_; }
  [[nodiscard]] double const* First() const {
    return n_whole_ != 0 ? next_ : padded_ + (has_last_ ? 0 : kChunkSize);
  }
  [[nodiscard]] std::ptrdiff_t Stride() const {
    return n_whole_ == 0 ? 0 : (kBackward ? -1 : 1) * static_cast<std::ptrdiff_t>(kChunkSize);
  }
  void Skip(std::size_t n_chunks) {
    has_last_ = has_last_ && n_whole_ != 0;
    next_ += n_whole_ > n_chunks ? this->Stride() * static_cast<std::ptrdiff_t>(n_chunks) : 0;
    n_whole_ -= n_whole_ != 0 ? n_chunks : 0;
  }

 private:
  double const* next_{nullptr};
  std::size_t n_whole_{0};
  bool has_last_{false};
  double padded_[2 * kChunkSize]{};
};

template <Children kChildren>
void RunLanes(SplitScore score, double min_hess, BinScan* scans, std::size_t n_scans) {
  constexpr bool kBackward = kChildren == Children::kLastBins;
  Reader<kBackward> readers[kLanes];
  double grads[kLanes]{}, hesses[kLanes]{}, sizes[kLanes]{}, highests[kLanes];
  for (std::size_t lane = 0; lane < n_scans; ++lane) {
    readers[lane].Open(scans[lane].bins, scans[lane].n_bins);
    grads[lane] = scans[lane].grad;
    hesses[lane] = scans[lane].hess;
    sizes[lane] = static_cast<double>(scans[lane].n_bins);
  }
  auto const extra_grad = simd::LoadBatch(grads), extra_hess = simd::LoadBatch(hesses);
  WideBatch const least(min_hess), zero(0.0);
  auto grad = zero, hess = zero, highest = zero, n_unread = simd::LoadBatch(sizes);

  while (true) {
    std::size_t length = 0;
    double const* firsts[kLanes];
    std::ptrdiff_t strides[kLanes];
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      auto own = readers[lane].RunLength();
      length = own != 0 && (length == 0 || own < length) ? own : length;
      firsts[lane] = readers[lane].First();
      strides[lane] = readers[lane].Stride();
    }
    if (length == 0) {
      break;
    }
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(length); ++i) {
      WideBatch chunk[kChunkSize];
      for (std::size_t k = 0; k < kChunkSize; ++k) {
        chunk[k] = simd::LoadBatch(firsts[k % kLanes] + i * strides[k % kLanes] + k / kLanes);
      }
      simd::Transpose(chunk);
      for (std::size_t k = 0; k < kBinsInChunk; ++k) {
        auto const* bin = chunk + 2 * (kBackward ? kBinsInChunk - 1 - k : k);
        grad += bin[0];
        hess += bin[1];
        auto child_grad = kChildren == Children::kOneBin ? bin[0] + extra_grad : grad;
        auto child_hess = kChildren == Children::kOneBin ? bin[1] + extra_hess : hess;
        auto [numerator, denominator] = score(child_grad, child_hess);
        auto value = numerator / denominator;
        auto valid = child_hess >= least && WideBatch(score.parent_hess) - child_hess >= least;
        if constexpr (kChildren == Children::kOneBin) {
          // Padding must not count as an empty category, since that would be a split of the missing
          // values from the rest.
          valid = valid && n_unread > zero;
          n_unread -= WideBatch(1.0);
        }
        highest = simd::Where(valid && value > highest, value, highest);
      }
    }
    for (auto& reader : readers) {
      reader.Skip(length);
    }
  }

  simd::StoreBatch(grad, grads);
  simd::StoreBatch(hess, hesses);
  simd::StoreBatch(highest, highests);
  for (std::size_t lane = 0; lane < n_scans; ++lane) {
    scans[lane].grad = grads[lane];
    scans[lane].hess = hesses[lane];
    scans[lane].highest = highests[lane];
  }
}
}  // namespace

template <simd::Isa kIsa>
void SplitScreenSimd<kIsa>::Run(SplitScore score, double min_hess, Children children,
                                BinScan* scans, std::size_t n_scans) {
  auto run = children == Children::kFirstBins  ? &RunLanes<Children::kFirstBins>
             : children == Children::kLastBins ? &RunLanes<Children::kLastBins>
                                               : &RunLanes<Children::kOneBin>;
  for (std::size_t i = 0; i < n_scans; i += kLanes) {
    run(score, min_hess, scans + i, n_scans - i < kLanes ? n_scans - i : kLanes);
  }
}

template struct SplitScreenSimd<simd::kTarget>;
}  // namespace xgboost::tree
