/**
 * Copyright 2027, XGBoost Contributors
 * \file sort_queue.h
 * \brief Sorts the queue of a quantile sketch by radix, without changing the resulting cuts.
 */
#ifndef XGBOOST_COMMON_SORT_QUEUE_H_
#define XGBOOST_COMMON_SORT_QUEUE_H_

#include <algorithm>  // for copy, sort
#include <array>      // for array
#include <cstddef>    // for size_t
#include <cstdint>    // for uint32_t
#include <cstring>    // for memcpy
#include <utility>    // for exchange, pair, swap
#include <vector>     // for vector

namespace xgboost::common {
using WeightedValues = std::vector<std::pair<float, float>>;

namespace detail {
/** @brief Map a float to an unsigned integer, such that a larger float gives a larger integer. */
inline std::uint32_t RadixKey(float value) {
  std::uint32_t bits;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits ^ (0x80000000u | (0u - (bits >> 31)));
}

inline WeightedValues RadixSorted(WeightedValues const& values) {
  constexpr std::size_t kDigits = 4;
  auto digit = [](float value, std::size_t i) { return (RadixKey(value) >> (8 * i)) & 0xff; };
  std::array<std::array<std::uint32_t, 256>, kDigits> places{};
  for (auto const& entry : values) {
    for (std::size_t i = 0; i < kDigits; ++i) {
      ++places[i][digit(entry.first, i)];
    }
  }
  WeightedValues sorted, spare(values.size());
  auto const* from = &values;
  for (std::size_t i = 0; i < kDigits; ++i) {
    if (places[i][digit(values.front().first, i)] == values.size()) {
      continue;  // All values share this digit, as whole numbers often do their lowest.
    }
    std::uint32_t sum = 0;
    for (auto& place : places[i]) {
      sum += std::exchange(place, sum);
    }
    spare.resize(values.size());
    for (auto const& entry : *from) {
      spare[places[i][digit(entry.first, i)]++] = entry;
    }
    std::swap(sorted, spare);
    from = &sorted;
  }
  return from == &values ? values : sorted;
}

/**
 * @brief Whether the order among equal values could move a cut.
 *
 * Their weights are added in single precision, so three unequal ones can round in more than one
 * way. That matters only to a feature with enough values for some to share a bin.
 */
inline bool TiesMatter(WeightedValues const& sorted) {
  constexpr std::size_t kFewValues = 128;
  std::size_t n_values = 1;
  bool unequal = false;
  for (std::size_t i = 2; i < sorted.size(); ++i) {
    auto const &a = sorted[i - 2], &b = sorted[i - 1], &c = sorted[i];
    n_values += b.first != c.first;
    unequal |= (a.first == c.first) & ((a.second != b.second) | (b.second != c.second));
  }
  return unequal && n_values > kFewValues;
}
}  // namespace detail

/** @brief Sort the queue by value. No value may be NaN. */
inline void SortQueue(WeightedValues* queue) {
  constexpr std::size_t kMinForRadix = 256;
  if (queue->size() >= kMinForRadix) {
    if (auto sorted = detail::RadixSorted(*queue); !detail::TiesMatter(sorted)) {
      std::copy(sorted.cbegin(), sorted.cend(), queue->begin());
      return;
    }
  }
  std::sort(queue->begin(), queue->end(),
            [](auto const& l, auto const& r) { return l.first < r.first; });
}
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_SORT_QUEUE_H_
