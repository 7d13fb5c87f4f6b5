/**
 * \file uncounted_copies.h
 * \brief Lets the CPU's code do work that upstream does on the device.
 *
 * These copies leave a vector in the state that a kernel would, and do not count as transfers.
 */
#pragma once

#include <algorithm>  // for copy_n
#include <cstdint>    // for int32_t
#include <vector>     // for vector

#include "device.h"
#include "xgboost/context.h"             // for Context
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/linalg.h"              // for Tensor

namespace mock {
template <typename T>
std::vector<T> ReadOnDevice(xgboost::Context const* ctx, xgboost::HostDeviceVector<T> const& from) {
  from.SetDevice(ctx->Device());
  auto const* values = from.ConstDevicePointer();
  DeviceAccess access;
  return {values, values + from.Size()};
}

template <typename T>
void WriteOnDevice(xgboost::Context const* ctx, xgboost::HostDeviceVector<T> const& from,
                   xgboost::HostDeviceVector<T>* to) {
  to->SetDevice(ctx->Device());
  to->Resize(from.Size());
  auto* values = to->DevicePointer();
  DeviceAccess access;
  std::copy_n(from.ConstHostPointer(), from.Size(), values);
}

template <typename T, std::int32_t kDim>
xgboost::linalg::Tensor<T, kDim> ReadOnDevice(xgboost::Context const* ctx,
                                              xgboost::linalg::Tensor<T, kDim> const& from) {
  xgboost::linalg::Tensor<T, kDim> copy;
  copy.Reshape(from.Shape());
  copy.Data()->HostVector() = ReadOnDevice(ctx, *from.Data());
  return copy;
}

template <typename T>
void WriteOnDevice(xgboost::Context const* ctx, xgboost::linalg::Vector<T> const& from,
                   xgboost::linalg::Vector<T>* to) {
  to->SetDevice(ctx->Device());
  to->Reshape(from.Size());
  WriteOnDevice(ctx, *from.Data(), to->Data());
}
}  // namespace mock
