/**
 * Copyright 2027, XGBoost Contributors
 * \file pass.h
 * \brief Passes over rows that are written once, and run on the host or the device.
 *
 * A pass is a function of an index. One that returns a value is summed.
 */
#ifndef XGBOOST_COMMON_PASS_H_
#define XGBOOST_COMMON_PASS_H_

#include <cstddef>      // for size_t
#include <type_traits>  // for invoke_result_t, is_void_v

#include "kernel.h"                      // for DispatchKernel, KernelRegistration
#include "numeric.h"                     // for TransformReduce
#include "optional_weight.h"             // for OptionalWeights
#include "simd_blocks.h"                 // for ThreadsFor
#include "threading_utils.h"             // for ParallelForBlock
#include "xgboost/host_device_vector.h"  // for HostDeviceVector

namespace xgboost::common {
/** @brief The values, where the passes of `ctx` can read them. */
template <typename T>
T const* ForReading(Context const* ctx, HostDeviceVector<T> const& values) {
  if (!ctx->IsCUDA()) {
    return values.ConstHostPointer();
  }
  values.SetDevice(ctx->Device());
  return values.ConstDevicePointer();
}

/** @brief The same for writing, once there are `size` of them. */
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
  return MakeOptionalWeights(ctx->IsCUDA() ? ctx->Device() : DeviceOrd::CPU(), weights);
}

inline double SumOfWeights(Context const* ctx, HostDeviceVector<float> const& weights,
                           bst_idx_t n_rows) {
  auto cpu = ctx->MakeCPU();
  return SumOptionalWeights(ctx->IsCUDA() ? ctx : &cpu, WeightsForReading(ctx, weights), n_rows);
}

template <typename Fn>
using PassResult = std::invoke_result_t<Fn, std::size_t>;

template <typename Fn>
struct PassKernel {
  using Signature = PassResult<Fn>(Context const*, std::size_t, Fn const&);
};

/** @brief Call `fn` with each index below `size`. It needs a `CpuPass` and a `CudaPass`. */
template <typename Fn>
PassResult<Fn> RunPass(Context const* ctx, std::size_t size, Fn const& fn) {
  return DispatchKernel<PassKernel<Fn>>(ctx, size, fn);
}

/** @brief Registers the pass for the host. */
template <typename Fn>
struct CpuPass {
  static PassResult<Fn> Run(Context const* ctx, std::size_t size, Fn const& fn) {
    auto n_threads = simd::ThreadsFor(ctx, size);
    if constexpr (std::is_void_v<PassResult<Fn>>) {
      ParallelForBlock(size, n_threads, [&](auto block) {
        auto const local = fn;  // What it writes cannot then change its own fields.
        for (auto i = block.begin(); i < block.end(); ++i) {
          local(i);
        }
      });
    } else {
      return TransformReduce(size, n_threads, PassResult<Fn>{}, fn);
    }
  }
  KernelRegistration<PassKernel<Fn>> registration{DeviceOrd::kCPU, &Run};
};
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_PASS_H_
