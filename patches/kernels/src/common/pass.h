/**
 * Copyright 2027, XGBoost Contributors
 * \file pass.h
 * \brief Runs a function of an index over many rows, on the host or on the device.
 *
 * A pass is a small functor with an `XGBOOST_DEVICE` call operator, which takes an index and either
 * writes through its pointers or returns a value to be summed. The host needs nothing more. For the
 * device, one `.cu` file has to hold a `CudaPass` of that functor; see pass.cuh.
 */
#ifndef XGBOOST_COMMON_PASS_H_
#define XGBOOST_COMMON_PASS_H_

#include <cstddef>      // for size_t
#include <cstdint>      // for int32_t
#include <type_traits>  // for invoke_result_t, is_void_v
#include <typeinfo>     // for type_info

#include "kernel.h"                      // for GetKernelRegistry
#include "numeric.h"                     // for TransformReduce
#include "optional_weight.h"             // for OptionalWeights
#include "threading_utils.h"             // for ParallelForBlock
#include "xgboost/context.h"             // for Context
#include "xgboost/host_device_vector.h"  // for HostDeviceVector

namespace xgboost::common {
/** @brief Where the passes of `ctx` run. Devices other than CUDA leave them to the host. */
[[nodiscard]] inline DeviceOrd PassDevice(Context const* ctx) {
  return ctx->IsCUDA() ? ctx->Device() : DeviceOrd::CPU();
}

/** @brief A pointer to the values, on the device where the passes of `ctx` run. */
template <typename T>
T const* ForReading(Context const* ctx, HostDeviceVector<T> const& values) {
  if (!ctx->IsCUDA()) {
    return values.ConstHostPointer();
  }
  values.SetDevice(ctx->Device());
  return values.ConstDevicePointer();
}

/** @brief Resize the vector, and return a pointer through which a pass can write to it. */
template <typename T>
T* ForWriting(Context const* ctx, HostDeviceVector<T>* values, std::size_t size) {
  if (ctx->IsCUDA()) {
    values->SetDevice(ctx->Device());
  }
  values->Resize(size);
  return ctx->IsCUDA() ? values->DevicePointer() : values->HostPointer();
}

inline OptionalWeights WeightsForReading(Context const* ctx,
                                         HostDeviceVector<float> const& weights) {
  return MakeOptionalWeights(PassDevice(ctx), weights);
}

inline double SumOfWeights(Context const* ctx, HostDeviceVector<float> const& weights,
                           bst_idx_t n_rows) {
  auto cpu = ctx->MakeCPU();
  return SumOptionalWeights(ctx->IsCUDA() ? ctx : &cpu, WeightsForReading(ctx, weights), n_rows);
}

/** @brief The number of threads for a pass. Waking them costs more than a short pass does. */
[[nodiscard]] inline std::int32_t ThreadsFor(Context const* ctx, std::size_t size) {
  constexpr std::size_t kLongestSerialPass = 4096;
  return size <= kLongestSerialPass ? 1 : ctx->Threads();
}

/**
 * @brief The CUDA variant of a kernel whose arguments point to the device's memory.
 *
 * `DispatchKernel` would fall back on the CPU if there is none, which cannot read that memory.
 */
template <typename Kernel>
auto CudaVariant() {
  auto* variant = GetKernelRegistry<Kernel>().Find(DeviceOrd::kCUDA);
  CHECK(variant) << "No `.cu` file registers the kernel " << typeid(Kernel).name() << ".";
  return variant;
}

/**
 * @brief A faster way for the host to do the work of a pass, or null if there is none.
 *
 * Such kernels are optional. A caller uses one if it is registered, and otherwise runs the pass.
 */
template <typename Kernel>
auto FasterOnHost(Context const* ctx) {
  return ctx->IsCUDA() ? nullptr : GetKernelRegistry<Kernel>().Find(DeviceOrd::kCPU);
}

template <typename Fn>
using PassResult = std::invoke_result_t<Fn, std::size_t>;

template <typename Fn>
struct PassKernel {
  using Signature = PassResult<Fn>(Context const*, std::size_t, Fn const&);
};

/** @brief Call `fn` with each index below `size`, and return the sum of any results. */
template <typename Fn>
PassResult<Fn> RunPass(Context const* ctx, std::size_t size, Fn const& fn) {
  if (ctx->IsCUDA()) {
    return CudaVariant<PassKernel<Fn>>()(ctx, size, fn);
  }
  if constexpr (std::is_void_v<PassResult<Fn>>) {
    ParallelForBlock(size, ThreadsFor(ctx, size), [&](auto block) {
      // With a local copy, the compiler can see that no write changes the functor's own fields.
      auto const local = fn;
      for (auto i = block.begin(); i < block.end(); ++i) {
        local(i);
      }
    });
  } else {
    return TransformReduce(size, ThreadsFor(ctx, size), PassResult<Fn>{}, fn);
  }
}
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_PASS_H_
