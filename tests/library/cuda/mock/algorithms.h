/**
 * \file algorithms.h
 * \brief Imitates the reductions, the sort and the search of Thrust and CUB.
 */
#pragma once

#include <algorithm>   // for lower_bound, stable_sort
#include <cstddef>     // for size_t
#include <functional>  // for logical_and, plus
#include <tuple>       // for tie
#include <utility>     // for pair
#include <vector>      // for vector

#include "iterators.h"
#include "runtime.h"
#include "vectors.h"

namespace thrust {
using std::pair;
using std::plus;

template <typename Iterator, typename Fn, typename T, typename Combine>
T transform_reduce(mock::ExecutionPolicy, Iterator first, Iterator last, Fn fn, T initial,
                   Combine combine) {
  dh::DeviceUVector<T> on_device(1);
  mock::Launch([=, out = on_device.data()]() mutable {
    T total = initial;
    for (std::size_t i = last - first; i-- > 0;) {
      total = combine(total, fn(first[i]));
    }
    *out = total;
  });
  T result;
  mock::Copy(&result, on_device.data(), sizeof(T));
  return result;
}

/** @brief Sum the values of each run of equal keys. */
template <typename Keys, typename Values, typename T>
void reduce_by_key(mock::ExecutionPolicy, Keys keys, Keys keys_end, Values values, discard_iterator,
                   T* sums) {
  mock::Launch([=]() mutable {
    std::size_t n_runs = 0;
    for (std::size_t i = 0; i < keys_end - keys; ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        sums[n_runs++] = T{};
      }
      sums[n_runs - 1] += values[i];
    }
  });
}

template <typename Key, typename Value>
void stable_sort_by_key(mock::ExecutionPolicy, Key* keys, Key* keys_end, Value* values) {
  // The sort needs the heap, which no kernel may touch, so its arguments are checked here instead.
  std::size_t size = keys_end - keys;
  mock::RequireOnDevice(keys, size * sizeof(Key));
  mock::RequireOnDevice(values, size * sizeof(Value));
  mock::DeviceAccess access;
  std::vector<std::pair<Key, Value>> pairs(size);
  for (std::size_t i = 0; i < size; ++i) {
    pairs[i] = {keys[i], values[i]};
  }
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](auto const& a, auto const& b) { return a.first < b.first; });
  for (std::size_t i = 0; i < size; ++i) {
    std::tie(keys[i], values[i]) = pairs[i];
  }
}

template <typename Key, typename Iterator, typename Position>
void lower_bound(mock::ExecutionPolicy, Key* keys, Key* keys_end, Iterator first, Iterator last,
                 Position* positions) {
  dh::LaunchN(last - first, nullptr, [=](std::size_t i) {
    positions[i] = std::lower_bound(keys, keys_end, first[i]) - keys;
  });
}
}  // namespace thrust

namespace xgboost::common {
template <typename Values, typename T, typename Offsets>
void SegmentedSum(cudaStream_t stream, Values values, T* sums, std::size_t n_segments,
                  Offsets begins, Offsets ends) {
  dh::LaunchN(n_segments, stream, [=](std::size_t segment) {
    T sum{};
    for (auto i = begins[segment]; i < ends[segment]; ++i) {
      sum += values[i];
    }
    sums[segment] = sum;
  });
}

template <typename Iterator, typename Check>
bool AllOf(mock::ExecutionPolicy policy, Iterator first, Iterator last, Check check) {
  return thrust::transform_reduce(policy, first, last, check, true, std::logical_and<>{});
}
}  // namespace xgboost::common
