/**
 * Copyright 2027, XGBoost Contributors
 * \file test_power_variance_simd.cc
 * \brief The vector kernels are in use, and agree with the passes that they replace.
 */
#include <gtest/gtest.h>

#include "../../../src/metric/deviance_metric.h"
#include "../../../src/metric/gamma_metric.h"
#include "../../../src/metric/poisson_metric.h"
#include "../../../src/metric/power_variance_metric.h"
#include "../../../src/metric/tweedie_metric.h"
#include "../../../src/objective/power_variance_passes.h"
#include "../common/test_simd.h"  // for BackendTest
#include "../power_variance_helpers.h"

namespace xgboost::power_variance_test {
class PowerVarianceSimd : public BackendTest {
 protected:
  static constexpr std::size_t kRows = 5001, kTargets = 2, kSize = kRows * kTargets;

  template <typename EvalFn>
  void ExpectTheSumOfThePass(EvalFn eval) {
    using namespace metric::power_variance;  // NOLINT
    auto means = LogUniform(kSize, 3, 3);
    auto* faster = common::FasterOnHost<FasterEvalKernel<EvalFn>>(&ctx_);
    ASSERT_TRUE(faster);
    auto actual = faster(&ctx_, HostDeviceVector<float>{means}, info_, eval);
    auto expected = common::RunPass(
        &ctx_, kSize, WeightedLoss<EvalFn>{eval, means.data(), labels_.data(), weights_, kTargets});
    EXPECT_NEAR(actual.Residue() / expected.Residue(), 1, 1e-6);
    EXPECT_NEAR(actual.Weights() / expected.Weights(), 1, 1e-12);
  }

  Floats labels_{LogUniform(kSize, 3, 0)};
  MetaInfo info_{MakeInfo(labels_, Uniform(kRows, 0.5, 2, 1), kTargets)};
  common::OptionalWeights weights_{info_.weights_.ConstHostSpan()};
};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(PowerVarianceSimd);

TEST_P(PowerVarianceSimd, GradientsAgreeWithThePass) {
  auto* faster = common::FasterOnHost<obj::PowerVarianceGradientKernel>(&ctx_);
  ASSERT_TRUE(faster);
  auto margins = Uniform(kSize, -5, 5, 2);
  for (auto power : {1.0f, 1.4f, 2.0f}) {
    obj::PowerVarianceGradient gradient{power, power / 3};
    linalg::Matrix<GradientPair> actual;
    actual.Reshape(kRows, kTargets);
    faster(&ctx_, HostDeviceVector<float>{margins}, info_, kTargets, gradient, &actual);
    std::vector<GradientPair> expected(kSize);
    common::RunPass(&ctx_, kSize,
                    obj::WritePowerVarianceGradient{gradient, margins.data(), labels_.data(),
                                                    weights_, kTargets, expected.data()});
    for (std::size_t i = 0; i < kSize; ++i) {
      auto pair = actual.Data()->ConstHostVector()[i];
      auto tolerance = 30 * kEps * expected[i].GetHess();
      ASSERT_NEAR(pair.GetGrad(), expected[i].GetGrad(), tolerance) << i;
      ASSERT_NEAR(pair.GetHess(), expected[i].GetHess(), tolerance) << i;
    }
  }
}

TEST_P(PowerVarianceSimd, MeansAgreeWithThePass) {
  auto* faster = common::FasterOnHost<obj::PowerVariancePredTransformKernel>(&ctx_);
  ASSERT_TRUE(faster);
  auto expected = Uniform(kSize, -88, 88, 2);
  HostDeviceVector<float> actual{expected};
  faster(&ctx_, &actual);
  common::RunPass(&ctx_, kSize, obj::Exponentiate{expected.data()});
  for (std::size_t i = 0; i < kSize; ++i) {
    ASSERT_FLOAT_EQ(actual.ConstHostVector()[i], expected[i]) << i;
  }
}

TEST_P(PowerVarianceSimd, MetricsAgreeWithThePass) {
  ExpectTheSumOfThePass(metric::EvalDeviance{1.3});
  ExpectTheSumOfThePass(metric::EvalGammaDeviance{});
  ExpectTheSumOfThePass(metric::EvalGammaNLogLik{});
  ExpectTheSumOfThePass(metric::EvalPoissonNegLogLik{});
  ExpectTheSumOfThePass(metric::EvalTweedieNLogLik{"1.3"});
}
}  // namespace xgboost::power_variance_test
