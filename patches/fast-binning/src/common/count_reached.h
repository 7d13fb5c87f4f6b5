/**
 * Copyright 2027, XGBoost Contributors
 * \file count_reached.h
 * \brief A binary search with no branch to mispredict.
 */
#ifndef XGBOOST_COMMON_COUNT_REACHED_H_
#define XGBOOST_COMMON_COUNT_REACHED_H_

#include <cstddef>  // for size_t

namespace xgboost::common {
/** @brief The position that `std::upper_bound` finds in `size` ascending values. */
inline std::size_t CountReached(float const* values, std::size_t size, float value) {
  if (size == 0) {
    return 0;
  }
  std::size_t count = 0;
  while (size > 1) {
    auto half = size / 2;
    count += half * !(value < values[count + half - 1]);
    size -= half;
  }
  return count + !(value < values[count]);
}
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_COUNT_REACHED_H_
