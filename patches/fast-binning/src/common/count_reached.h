/**
 * Copyright 2027, XGBoost Contributors
 * \file count_reached.h
 * \brief A search with no branch to mispredict.
 */
#ifndef XGBOOST_COMMON_COUNT_REACHED_H_
#define XGBOOST_COMMON_COUNT_REACHED_H_

#include <cstddef>  // for size_t

namespace xgboost::common {
/** @brief The position that `std::upper_bound` finds in `size` ascending values. */
inline std::size_t CountReached(float const* values, std::size_t size, float value) {
  // Each step narrows the range to about a quarter, by three comparisons that the processor makes
  // side by side. A short range is scanned whole, which compilers turn into vector code.
  constexpr std::size_t kMaxScanned = 32;
  std::size_t first = 0;
  auto reached = [&](std::size_t i) -> unsigned { return !(value < values[first + i]); };
  while (size > kMaxScanned) {
    auto part = size / 4;
    first += part * (reached(part - 1) + reached(2 * part - 1) + reached(3 * part - 1));
    size -= 3 * part;
  }
  unsigned count = 0;
  for (std::size_t i = 0; i < size; ++i) {
    count += reached(i);
  }
  return first + count;
}
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_COUNT_REACHED_H_
