/**
 * \file context.cc
 * \brief Makes the CPU build report CUDA devices, and accept `device="cuda"`.
 */
#include "xgboost/context.h"

#include <cstdint>  // for int32_t
#include <string>   // for stoi

#include "original.h"
#include "runtime.h"
#include "xgboost/json.h"  // for Json

namespace xgboost {
void XGBBuildInfoDevice(Json* info) {
  mock::Original (&XGBBuildInfoDevice)(info);
  (*info)["USE_CUDA"] = Boolean{true};
}

namespace curt {
std::int32_t AllVisibleGPUs() { return mock::kDevices; }
}  // namespace curt

void Context::SetDeviceOrdinal(Args const&) {
  if (device == "cpu") {
    this->SetDevice(DeviceOrd::CPU());
    return;
  }
  auto colon = device.find(':');
  auto ordinal = colon == std::string::npos ? 0 : std::stoi(device.substr(colon + 1));
  this->SetDevice(DeviceOrd::CUDA(ordinal));
  cudaSetDevice(ordinal);
}

CUDAContext const* Context::CUDACtx() const {
  static CUDAContext const context;
  return &context;
}
}  // namespace xgboost
