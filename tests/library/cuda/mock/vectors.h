/**
 * \file vectors.h
 * \brief Imitates upstream's containers of device memory.
 */
#pragma once

#include <algorithm>  // for fill
#include <cstddef>    // for size_t
#include <utility>    // for exchange

#include "device.h"
#include "xgboost/span.h"  // for Span

namespace dh {
template <typename T>
class DeviceUVector {
 public:
  DeviceUVector() = default;
  explicit DeviceUVector(std::size_t size) { this->resize(size); }
  DeviceUVector(DeviceUVector const&) = delete;
  ~DeviceUVector() { mock::Free(data_); }

  T* data() { return data_; }
  std::size_t size() const { return size_; }

  /** @brief New elements are left uninitialised. */
  void resize(std::size_t size) {
    if (size > size_) {
      auto* larger = static_cast<T*>(mock::Allocate(size * sizeof(T)));
      mock::Copy(larger, data_, size_ * sizeof(T));
      mock::Free(std::exchange(data_, larger));
    }
    size_ = size;
  }

  void resize(std::size_t size, T const& value) {
    auto n_kept = std::min(size_, size);
    this->resize(size);
    mock::DeviceAccess access;
    std::fill(data_ + n_kept, data_ + size, value);
  }

 private:
  T* data_{nullptr};
  std::size_t size_{0};
};

template <typename T>
xgboost::common::Span<T> ToSpan(DeviceUVector<T>& values) {
  return {values.data(), values.size()};
}

template <typename T>
class TemporaryArray {
 public:
  struct Pointer {
    T* raw;
    T* get() const { return raw; }
  };

  explicit TemporaryArray(std::size_t size) : values_{size} {}
  Pointer data() { return {values_.data()}; }

 private:
  DeviceUVector<T> values_;
};
}  // namespace dh
