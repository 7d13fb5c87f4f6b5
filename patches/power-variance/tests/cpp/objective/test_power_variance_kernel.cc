/**
 * Copyright 2027, XGBoost Contributors
 * \file test_power_variance_kernel.cc
 * \brief The accuracy of the kernels, and their agreement with scalar code.
 */
#include <gtest/gtest.h>

#include <algorithm>  // for copy_if, max
#include <cmath>      // for exp, ldexp, ilogb

#include "../../../src/objective/power_variance.h"  // for PowerVarianceGradient
#include "test_power_variance_obj.h"

namespace xgboost::power_variance_test {
class PowerVarianceKernel : public ObjectiveTest {
 protected:
  /** @brief The worst error of the inverse link, in units of the last place. */
  double WorstUlp(std::uint32_t stride) {
    auto objective = Make("count:poisson");
    double worst = 0;
    SweepFloats(stride, [&](Floats const& margins) {
      auto means = Transform(objective, margins);
      for (std::size_t i = 0; i < means.size(); ++i) {
        auto exact = std::exp(double{margins[i]});
        if (std::isnan(exact) || exact > Limits::max()) {
          ASSERT_TRUE(std::isnan(exact) ? std::isnan(means[i]) : means[i] == kInf) << margins[i];
        } else {
          auto ulp = std::ldexp(kEps, std::ilogb(std::max(exact, double{Limits::min()})));
          ASSERT_FALSE(std::isnan(means[i])) << margins[i];
          worst = std::max(worst, std::abs(means[i] - exact) / ulp);
        }
      }
    });
    RecordProperty("worst_ulp", std::to_string(worst));
    return worst;
  }
  /** @brief CUDA documents 2 ULP for its own `expf`. */
  double UlpBound() const { return ctx_.IsCUDA() ? 2.0 : 1.53; }
};
XGBOOST_TEST_ON_ALL_BACKENDS(PowerVarianceKernel);

TEST_P(PowerVarianceKernel, TransformIsWithinItsStatedError) {
  EXPECT_LE(WorstUlp(1021), UlpBound());
  EXPECT_EQ(Transform(Make("reg:gamma"), {-kInf, 0, kInf}), (Floats{0, 1, kInf}));
}

// Takes a few minutes on each instruction set.
TEST_P(PowerVarianceKernel, DISABLED_TransformIsWithinItsStatedErrorForEveryFloat) {
  EXPECT_LE(WorstUlp(1), UlpBound());
}

TEST_P(PowerVarianceKernel, GradientIsWithinItsStatedError) {
  // Bit patterns cover small margins well, and the rest of the range thinly.
  auto margins = Uniform(100000, -150, 150, 1);
  SweepFloats(20011, [&](Floats const& chunk) {
    std::copy_if(chunk.cbegin(), chunk.cend(), std::back_inserter(margins),
                 [](float f) { return std::abs(f) < 150; });
  });
  auto weights = LogUniform(margins.size(), 20, 2);

  double worst_grad = 0;
  double worst_hess = 0;
  for (float power : {1.0f, 1.1f, 1.5f, 1.73f, 1.95f, 2.0f}) {
    auto labels = LogUniform(margins.size(), 20, 3, power == 2 ? 0 : 5);
    auto pairs = Gradient(Tweedie(power), margins, MakeInfo(labels, weights));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      double f = margins[i], w = weights[i], p = power;
      auto a = w * labels[i] * std::exp((1 - p) * f);
      auto b = w * std::exp((2 - p) * f);
      auto scale = std::min(1.0, obj::PowerVarianceGradient::kMaxTerms / (a + b));
      a *= scale;
      b *= scale;
      auto h = (p * a + (3 - p) * b) / 3;
      auto lost = std::ldexp(std::max(w, 1.0), -125);
      auto excess = [&](double actual, double exact, double size) {
        auto error = std::max(std::abs(actual - exact) - lost, 0.0);
        return std::isnan(actual) ? kInf : error / (kEps * size) - std::abs(f) / 2;
      };
      worst_grad = std::max(worst_grad, excess(pairs[i].GetGrad(), b - a, a + b));
      worst_hess = std::max(worst_hess, excess(pairs[i].GetHess(), h, h));
    }
  }
  RecordProperty("worst_grad", std::to_string(worst_grad));
  RecordProperty("worst_hess", std::to_string(worst_hess));
  EXPECT_LE(worst_grad, 3);
  EXPECT_LE(worst_hess, 4);
}

TEST_P(PowerVarianceKernel, AgreesWithScalarCodeAtAwkwardLengths) {
  ctx_.UpdateAllowUnknown(Args{{"nthread", "2"}});
  auto objective = Tweedie(1.25);
  obj::PowerVarianceGradient scalar{1.25f, 1.25f / 3};
  for (auto n_rows : AwkwardLengths()) {
    for (std::size_t n_targets : {1, 3}) {
      auto size = n_rows * n_targets;
      // Some of these margins are left to the scalar code.
      auto margins = Uniform(size, -92, 92, 1);
      auto labels = LogUniform(size, 3, 2, 3);
      auto weights = LogUniform(n_rows, 1, 3);
      auto pairs = Gradient(objective, margins, MakeInfo(labels, weights, n_targets));
      auto means = Transform(objective, margins);
      ASSERT_EQ(pairs.size(), size);
      for (std::size_t i = 0; i < size; ++i) {
        auto expected = scalar(margins[i], labels[i], weights[i / n_targets]);
        auto tolerance = 1e-6 * expected.GetHess();
        ASSERT_NEAR(pairs[i].GetGrad(), expected.GetGrad(), 3 * tolerance) << i << " of " << size;
        ASSERT_NEAR(pairs[i].GetHess(), expected.GetHess(), tolerance) << i << " of " << size;
        ASSERT_FLOAT_EQ(means[i], std::exp(margins[i])) << i << " of " << size;
      }
    }
  }
}

TEST_P(PowerVarianceKernel, ARowGivesTheSameBitsWhereverItIs) {
  auto objective = Tweedie(1.7);
  auto margins = Uniform(333, -92, 92, 1);
  auto labels = LogUniform(333, 3, 2, 3);
  auto pairs = Gradient(objective, margins, MakeInfo(labels));
  auto means = Transform(objective, margins);
  for (std::size_t i = 0; i < margins.size(); ++i) {
    ASSERT_EQ(Gradient(objective, {margins[i]}, MakeInfo({labels[i]})), Pairs{pairs[i]});
    ASSERT_EQ(Transform(objective, {margins[i]}), Floats{means[i]});
  }
}
}  // namespace xgboost::power_variance_test
