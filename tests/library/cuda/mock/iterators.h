/**
 * \file iterators.h
 * \brief Imitates the iterators that compute their values, as far as algorithms.h needs them.
 */
#pragma once

#include <cstddef>  // for size_t

namespace thrust {
template <typename T>
struct counting_iterator {
  T first;

  T operator[](std::size_t i) const { return first + static_cast<T>(i); }
  counting_iterator operator+(std::size_t n) const { return {(*this)[n]}; }
  std::size_t operator-(counting_iterator other) const { return first - other.first; }
};

template <typename T>
counting_iterator<T> make_counting_iterator(T first) {
  return {first};
}

struct discard_iterator {};
inline discard_iterator make_discard_iterator() { return {}; }
}  // namespace thrust

namespace dh {
using thrust::make_counting_iterator;

template <typename Iterator, typename Fn>
struct TransformIterator {
  Iterator base;
  Fn fn;

  auto operator[](std::size_t i) const { return fn(base[i]); }
  TransformIterator operator+(std::size_t n) const { return {base + n, fn}; }
  std::size_t operator-(TransformIterator const& other) const { return base - other.base; }
};

template <typename Value, typename Iterator, typename Fn>
TransformIterator<Iterator, Fn> MakeTransformIterator(Iterator base, Fn fn) {
  return {base, fn};
}

template <typename Fn>
auto MakeIndexTransformIter(Fn fn) {
  return MakeTransformIterator<void>(make_counting_iterator(std::size_t{0}), fn);
}
}  // namespace dh
