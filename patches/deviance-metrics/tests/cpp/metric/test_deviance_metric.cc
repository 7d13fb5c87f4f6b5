/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>   // for abs, log, pow
#include <string>  // for string

#include "../common/test_backends.h"  // for BackendTest
#include "../power_variance_helpers.h"
#include "metric_helpers.h"  // for EvaluateMetric

namespace xgboost::power_variance_test {
namespace {
std::string const kPowers[] = {"1", "1.0001", "1.25", "1.5", "1.51", "1.9", "1.9999", "2"};

/** @brief The textbook form, in a precision that can afford its cancellation. */
long double Reference(long double p, long double y, long double mu) {
  if (p == 1) {
    return 2 * ((y == 0 ? 0 : y * std::log(y / mu)) - y + mu);
  }
  if (p == 2) {
    return 2 * (y / mu - 1 - std::log(y / mu));
  }
  return 2 * (std::pow(y, 2 - p) / ((1 - p) * (2 - p)) - y * std::pow(mu, 1 - p) / (1 - p) +
              std::pow(mu, 2 - p) / (2 - p));
}
}  // namespace

class DevianceMetric : public BackendTest {
 protected:
  double Evaluate(std::string const& name, Floats const& means, MetaInfo const& info) {
    return EvaluateMetric(&ctx_, name, means, info);
  }
};
XGBOOST_TEST_ON_ALL_BACKENDS(DevianceMetric);

TEST_P(DevianceMetric, KnownValues) {
  auto info = MakeInfo({0, 16}, {1, 3});
  EXPECT_NEAR(Evaluate("poisson-deviance", {4, 4}, info), 24 * std::log(4.0) - 16, 1e-5);
  EXPECT_NEAR(Evaluate("tweedie-deviance@1.5", {4, 4}, info), 8, 1e-5);
  EXPECT_EQ(Evaluate("tweedie-deviance@1.5", {3, 7}, MakeInfo({3, 7})), 0);
}

TEST_P(DevianceMetric, EachRowIsWithinItsStatedError) {
  auto labels = LogUniform(4000, 46, 1, 20);
  for (auto const& power : kPowers) {
    long double p = std::stod(power);
    for (float spread : {1e-3f, 1.0f, 30.0f}) {
      auto ratios = LogUniform(labels.size(), spread, 2);
      for (std::size_t i = 0; i < labels.size(); ++i) {
        auto y = labels[i];
        auto mu = y == 0 ? ratios[i] : y * ratios[i];
        if (y == 0 && p == 2) {
          continue;
        }
        long double r = static_cast<long double>(y) / mu;
        auto exact = Reference(p, y, mu);
        auto logs = std::abs(std::log(mu)) + (y == 0 ? 0 : std::abs(std::log(r)));
        auto size = exact + 2 * std::pow(mu, 2 - p) * (std::abs(r - 1) + kEps);
        ASSERT_NEAR(Evaluate("tweedie-deviance@" + power, {mu}, MakeInfo({y})), exact,
                    (8 + logs) * kEps * size)
            << "p=" << power << " y=" << y << " mu=" << mu;
      }
    }
  }
}

TEST_P(DevianceMetric, ExtremeRowsAreNeverNaN) {
  auto means = Magnitudes();
  means.insert(means.end(), {-1.0f, kInf});
  for (auto const& power : kPowers) {
    for (auto mean : means) {
      for (auto label : Magnitudes()) {
        for (auto weight : Magnitudes()) {
          ASSERT_FALSE(std::isnan(
              Evaluate("tweedie-deviance@" + power, {mean}, MakeInfo({label}, {weight}))))
              << "p=" << power << " mu=" << mean << " y=" << label << " w=" << weight;
        }
      }
    }
  }
}
}  // namespace xgboost::power_variance_test
