/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include "../../../src/common/pass.h"
#include "../../../src/credibility/round_moments.h"
#include "../common/test_simd.h"  // for BackendTest
#include "../power_variance_helpers.h"

namespace xgboost::credibility {
using power_variance_test::Uniform;
using Moments = RoundMoments<double>;

class RoundMomentsKernelTest : public BackendTest {};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(RoundMomentsKernelTest);

TEST_P(RoundMomentsKernelTest, AgreesWithThePassAtAwkwardLengths) {
  ctx_.UpdateAllowUnknown(Args{{"nthread", "2"}});
  auto* faster = common::FasterOnHost<RoundMomentsKernel>(&ctx_);
  ASSERT_TRUE(faster);
  for (auto n_rows : AwkwardLengths()) {
    for (std::size_t stride : {1, 3}) {
      // Their fourth powers are far beyond a float, and every fifth row has no exposure.
      auto pairs = Uniform(2 * n_rows * stride, 0, 1e20f, 1);
      auto margins = Uniform(n_rows * stride, 1, 2, 2);
      auto offsets = Uniform(n_rows * stride, 0, 1, 3);
      for (std::size_t i = 4; i < margins.size(); i += 5) {
        pairs[2 * i] = pairs[2 * i + 1] = 0;
        margins[i] = offsets[i] = -power_variance_test::kInf;
      }
      RoundColumn column{pairs.data(), stride, margins.data(), offsets.data(), stride};
      auto actual = faster(&ctx_, column, n_rows);
      auto expected = common::RunPass(&ctx_, n_rows, column);
      for (auto field : {&Moments::rows, &Moments::g, &Moments::h, &Moments::g2, &Moments::gh,
                         &Moments::h2, &Moments::g4, &Moments::hf, &Moments::hf2}) {
        ASSERT_NEAR(actual.*field, expected.*field, 1e-12 * expected.*field) << n_rows;
      }
    }
  }
}
}  // namespace xgboost::credibility
