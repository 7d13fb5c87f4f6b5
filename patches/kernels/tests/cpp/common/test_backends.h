/**
 * Copyright 2027, XGBoost Contributors
 * \file test_backends.h
 * \brief Runs a test on the host, with each of its instruction sets, and on the GPU.
 */
#ifndef XGBOOST_TESTS_CPP_COMMON_TEST_BACKENDS_H_
#define XGBOOST_TESTS_CPP_COMMON_TEST_BACKENDS_H_

#include <gtest/gtest.h>

#include <cstddef>  // for size_t
#include <cstdint>  // for uint32_t
#include <cstring>  // for memcpy
#include <string>   // for string
#include <vector>   // for vector

#include "../../../src/common/cuda_rt_utils.h"  // for AllVisibleGPUs
#include "xgboost/context.h"                    // for Context

#if __has_include("../../../src/common/simd.h")
#include "../../../src/common/simd.h"  // for Available, Select
#else
// The vector kernels are a separate change. Without it, the host has one instruction set.
namespace xgboost::common::simd {
inline std::vector<std::string> Available() { return {"scalar"}; }
inline void Select(std::string const&) {}
inline int Selected() { return 0; }
inline char const* Name(int) { return "scalar"; }
}  // namespace xgboost::common::simd
#endif

namespace xgboost {
/** @brief Selects one instruction set, or the GPU, for the length of a test. */
class BackendTest : public ::testing::TestWithParam<std::string> {
 public:
  static std::vector<std::string> Backends() {
    auto backends = common::simd::Available();
    if (curt::AllVisibleGPUs() > 0) {
      backends.emplace_back("cuda");
    }
    return backends;
  }

 protected:
  void SetUp() override {
    auto on_gpu = GetParam() == "cuda";
    ctx_.UpdateAllowUnknown(Args{{"device", on_gpu ? "cuda" : "cpu"}});
    if (!on_gpu) {
      common::simd::Select(GetParam());
    }
  }
  void TearDown() override { common::simd::Select(original_); }

  Context ctx_;

 private:
  std::string original_{common::simd::Name(common::simd::Selected())};
};

#define XGBOOST_TEST_ON_ALL_BACKENDS(Suite)                                              \
  INSTANTIATE_TEST_SUITE_P(Backend, Suite, ::testing::ValuesIn(BackendTest::Backends()), \
                           [](auto const& info) { return info.param; })

/** @brief Lengths on both sides of each vector width, a block, and the start of threading. */
inline std::vector<std::size_t> AwkwardLengths() {
  std::vector<std::size_t> lengths{0, 1, 2};
  for (std::size_t edge : {4, 8, 16, 48, 2048, 4096, 10240}) {
    lengths.insert(lengths.end(), {edge - 1, edge, edge + 1});
  }
  return lengths;
}

/** @brief Call `fn` with chunks of the floats whose bit patterns are `stride` apart. */
template <typename Fn>
void SweepFloats(std::uint32_t stride, Fn fn) {
  std::vector<float> chunk;
  for (std::uint64_t pattern = 0; pattern <= 0xffffffffu; pattern += stride) {
    auto bits = static_cast<std::uint32_t>(pattern);
    std::memcpy(&chunk.emplace_back(), &bits, sizeof(bits));
    if (chunk.size() == 1 << 16) {
      fn(chunk);
      chunk.clear();
    }
  }
  fn(chunk);
}
}  // namespace xgboost

#endif  // XGBOOST_TESTS_CPP_COMMON_TEST_BACKENDS_H_
