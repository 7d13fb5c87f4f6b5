/**
 * \file elementwise.h
 * \brief Imitates the launchers over tensors and vectors that upstream's objectives use.
 */
#pragma once

#include <cstddef>  // for size_t
#include <cstdint>  // for int32_t
#include <tuple>    // for apply

#include "iterators.h"
#include "runtime.h"
#include "src/common/common.h"  // for Range
#include "xgboost/context.h"    // for Context
#include "xgboost/linalg.h"     // for TensorView

namespace xgboost::linalg {
namespace cuda_impl {
template <typename T, std::int32_t kDim, typename Fn>
void ElementWiseKernel(TensorView<T, kDim> tensor, Fn fn, cudaStream_t stream = nullptr) {
  cudaSetDevice(tensor.Device().ordinal);
  dh::LaunchN(tensor.Size(), stream,
              [=](std::size_t i) mutable { std::apply(fn, UnravelIndex(i, tensor.Shape())); });
}

template <typename T, std::int32_t kDim, typename Fn>
void TransformKernel(Context const*, TensorView<T, kDim> tensor, Fn fn) {
  ElementWiseKernel(tensor,
                    [=](auto... index) mutable { tensor(index...) = fn(tensor(index...)); });
}

/** @brief Upstream's linalg_op.h names this, but none of the files that the mock compiles calls it.
 */
template <typename T, std::int32_t kDim, typename Fn>
void TransformIdxKernel(Context const*, TensorView<T, kDim>, Fn);
}  // namespace cuda_impl

template <typename T>
auto tcbegin(VectorView<T> values) {
  return dh::MakeIndexTransformIter([=](std::size_t i) { return values(i); });
}

template <typename T>
auto tcend(VectorView<T> values) {
  return tcbegin(values) + values.Size();
}
}  // namespace xgboost::linalg

namespace mock {
/** @brief Calls `fn(i, spans...)` for each index below `size`, on the host or on a device. */
template <typename Fn>
struct Evaluator {
  Fn fn;
  std::size_t size;
  xgboost::DeviceOrd device;

  template <typename... Vectors>
  void Eval(Vectors*... vectors) const {
    if (!device.IsCUDA()) {
      for (std::size_t i = 0; i < size; ++i) {
        fn(i, vectors->HostSpan()...);
      }
      return;
    }
    (vectors->SetDevice(device), ...);
    cudaSetDevice(device.ordinal);
    dh::LaunchN(size, nullptr,
                [fn = fn, spans = std::tuple{vectors->DeviceSpan()...}](std::size_t i) {
                  std::apply([&](auto... span) { fn(i, span...); }, spans);
                });
  }
};
}  // namespace mock

namespace xgboost::common {
template <typename = void>
struct Transform {
  template <typename Fn>
  static mock::Evaluator<Fn> Init(Fn fn, Range range, std::int32_t, DeviceOrd device) {
    return {fn, static_cast<std::size_t>(*range.end()), device};
  }
};
}  // namespace xgboost::common
