/**
 * \file self_test.cc
 * \brief Makes deliberate mistakes with a pass, which the mock has to catch.
 */
#include <cstddef>      // for size_t
#include <string_view>  // for string_view

#include "src/common/pass.cuh"  // for CudaPass

namespace mock {
namespace {
struct SumValues {
  float const* values;
  XGBOOST_DEVICE double operator()(std::size_t i) const { return values[i]; }
};

xgboost::common::CudaPass<SumValues> const kSumValues;
}  // namespace
}  // namespace mock

/** @brief Add ten ones on the device, after making the mistake that is named, if any. */
extern "C" int MockGpuSumTenOnes(char const* mistake_name) {
  std::string_view mistake{mistake_name};
  auto ctx = xgboost::Context{}.MakeCUDA();
  xgboost::HostDeviceVector<float> ones(10, 1.0f);
  auto size = ones.Size();
  auto const* values = xgboost::common::ForReading(&ctx, ones);

  if (mistake == "host pointer") {
    values = ones.ConstHostPointer();
  } else if (mistake == "past the end") {
    ++size;
  } else if (mistake == "freed memory") {
    ones = xgboost::HostDeviceVector<float>{};
  } else if (mistake == "wrong device") {
    ctx = ctx.MakeCUDA(1);
  } else if (mistake == "host access") {
    return static_cast<int>(values[0]);
  }
  return static_cast<int>(xgboost::common::RunPass(&ctx, size, mock::SumValues{values}));
}
