/**
 * \file runtime.h
 * \brief Imitates the CUDA runtime and upstream's wrappers of it. All work is done at once, so
 *        streams mean nothing.
 */
#pragma once

#include <cstddef>  // for size_t

#include "device.h"

#define __device__
#define __host__

using cudaStream_t = void*;
enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind {
  cudaMemcpyDefault,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice
};

inline cudaError_t cudaSetDevice(int ordinal) {
  mock::SetDevice(ordinal);
  return cudaSuccess;
}

inline cudaError_t cudaMemcpy(void* to, void const* from, std::size_t bytes, cudaMemcpyKind) {
  mock::Copy(to, from, bytes);
  return cudaSuccess;
}

inline cudaError_t cudaMemcpyAsync(void* to, void const* from, std::size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t = nullptr) {
  return cudaMemcpy(to, from, bytes, kind);
}

namespace mock {
/** @brief Thrust's algorithms take one of these first, to say where they run. */
struct ExecutionPolicy {};
}  // namespace mock

namespace xgboost {
struct CUDAContext {
  mock::ExecutionPolicy CTP() const { return {}; }
  cudaStream_t Stream() const { return nullptr; }
};

namespace curt {
inline cudaStream_t DefaultStream() { return nullptr; }
}  // namespace curt
}  // namespace xgboost

namespace dh {
inline void safe_cuda(cudaError_t) {}

/** @brief Call `fn` with each index. It goes backwards, to expose code that relies on the order. */
template <typename Fn>
void LaunchN(std::size_t size, cudaStream_t, Fn fn) {
  mock::Launch([=]() mutable {
    for (auto i = size; i-- > 0;) {
      fn(i);
    }
  });
}
}  // namespace dh
