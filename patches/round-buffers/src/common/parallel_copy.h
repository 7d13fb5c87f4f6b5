/**
 * Copyright 2027, XGBoost Contributors
 * \file parallel_copy.h
 * \brief Copies a long vector on the threads that go on to read it.
 */
#ifndef XGBOOST_COMMON_PARALLEL_COPY_H_
#define XGBOOST_COMMON_PARALLEL_COPY_H_

#include <algorithm>  // for copy_n
#include <cstddef>    // for size_t

#include "threading_utils.h"             // for ParallelForBlock
#include "xgboost/context.h"             // for Context
#include "xgboost/host_device_vector.h"  // for HostDeviceVector

namespace xgboost::common {
/** @brief Copy `from` into `to`, which has to be of the same size already. */
template <typename T>
void ParallelCopy(Context const* ctx, HostDeviceVector<T> const& from, HostDeviceVector<T>* to) {
  constexpr std::size_t kMinSize = 16384;  // Waking threads costs more than a shorter copy.
  if (!ctx->IsCPU() || from.Size() < kMinSize) {
    return to->Copy(from);
  }
  CHECK_EQ(from.Size(), to->Size());
  auto const* in = from.ConstHostPointer();
  auto* out = to->HostPointer();
  ParallelForBlock(from.Size(), ctx->Threads(), [=](Range1d block) {
    std::copy_n(in + block.begin(), block.Size(), out + block.begin());
  });
}
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_PARALLEL_COPY_H_
