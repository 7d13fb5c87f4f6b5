/**
 * Copyright 2027, XGBoost Contributors
 * \file test_simd.h
 * \brief Runs a test on each instruction set of the host.
 */
#ifndef XGBOOST_TESTS_CPP_COMMON_TEST_SIMD_H_
#define XGBOOST_TESTS_CPP_COMMON_TEST_SIMD_H_

#include "../../../src/common/simd.h"  // for Available
#include "test_backends.h"             // for BackendTest

namespace xgboost {
/** @brief Makes every `BackendTest` in the program run on each instruction set. */
inline bool const kTestsEachInstructionSet = [] {
  HostBackends::Get() = {&common::simd::Available, [](std::string const& name) {
                           std::string before = common::simd::Name(common::simd::Selected());
                           common::simd::Select(name);
                           return before;
                         }};
  return true;
}();
}  // namespace xgboost

/** @brief For a `BackendTest` of code that only the CPU runs. */
#define XGBOOST_TEST_ON_ALL_CPU_BACKENDS(Suite)                                            \
  INSTANTIATE_TEST_SUITE_P(Backend, Suite, ::testing::ValuesIn(common::simd::Available()), \
                           [](auto const& info) { return info.param; })

#endif  // XGBOOST_TESTS_CPP_COMMON_TEST_SIMD_H_
