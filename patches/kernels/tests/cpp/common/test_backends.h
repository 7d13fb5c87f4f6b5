/**
 * Copyright 2027, XGBoost Contributors
 * \file test_backends.h
 * \brief Runs a test on the host, with each of its instruction sets, and on the GPU.
 */
#ifndef XGBOOST_TESTS_CPP_COMMON_TEST_BACKENDS_H_
#define XGBOOST_TESTS_CPP_COMMON_TEST_BACKENDS_H_

#include <gtest/gtest.h>

#include <cstddef>     // for size_t
#include <cstdint>     // for uint32_t
#include <cstring>     // for memcpy
#include <functional>  // for function
#include <string>      // for string
#include <vector>      // for vector

#include "../../../src/common/cuda_rt_utils.h"  // for AllVisibleGPUs
#include "xgboost/context.h"                    // for Context

namespace xgboost {
/** @brief The ways in which the host can run a kernel. A build with more than one replaces this. */
struct HostBackends {
  std::function<std::vector<std::string>()> list{[] { return std::vector<std::string>{"cpu"}; }};
  /** @brief Switches to a backend, and returns the one that was in use. */
  std::function<std::string(std::string const&)> exchange{[](auto const& name) { return name; }};

  static HostBackends& Get() {
    static HostBackends backends;
    return backends;
  }
};

/** @brief Selects one backend of the host, or the GPU, for the length of a test. */
class BackendTest : public ::testing::TestWithParam<std::string> {
 public:
  static std::vector<std::string> Backends() {
    auto backends = HostBackends::Get().list();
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
      original_ = HostBackends::Get().exchange(GetParam());
    }
  }
  void TearDown() override {
    if (!original_.empty()) {
      HostBackends::Get().exchange(original_);
    }
  }

  Context ctx_;

 private:
  std::string original_;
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
