/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <algorithm>  // for max
#include <cmath>      // for lgamma, log, pow
#include <string>     // for string

#include "../common/test_backends.h"  // for BackendTest
#include "../power_variance_helpers.h"
#include "metric_helpers.h"  // for EvaluateMetric

namespace xgboost::power_variance_test {
namespace {
/** @brief A row's loss, and the error that power_variance_loss.h allows it. */
struct Expected {
  long double loss;
  long double tolerance;
};

Expected Reference(std::string const& name, long double y, long double mu) {
  auto log_mu = std::log(mu);
  if (name == "poisson-nloglik") {
    mu = std::max(mu, 1e-16L);
    auto loss = mu - y * std::log(mu) + std::lgamma(y + 1);
    return {loss, 16 * kEps * (std::abs(loss) + std::abs(mu - y)) + 1e-15};
  }
  if (name == "gamma-deviance") {
    auto r = y / mu;
    return {2 * (r - 1 - std::log(r)), 4 * kEps * (std::abs(r - 1) + std::abs(std::log(r)))};
  }
  long double p = name == "gamma-nloglik" ? 2.0 : std::stod(name.substr(name.find('@') + 1));
  auto first = p == 1 ? -y * log_mu : y * std::pow(mu, 1 - p) / (p - 1);
  auto second = p == 2 ? log_mu : std::pow(mu, 2 - p) / (2 - p);
  return {first + second, (4 + std::abs(log_mu)) * kEps * (std::abs(first) + std::abs(second))};
}

std::string const kNames[] = {"poisson-nloglik",      "gamma-deviance",       "gamma-nloglik",
                              "tweedie-nloglik@1",    "tweedie-nloglik@1.01", "tweedie-nloglik@1.5",
                              "tweedie-nloglik@1.95", "tweedie-nloglik@2"};
}  // namespace

class PowerVarianceMetric : public BackendTest {
 protected:
  double Evaluate(std::string const& name, Floats const& means, MetaInfo const& info) {
    return EvaluateMetric(&ctx_, name, means, info);
  }
};
XGBOOST_TEST_ON_ALL_BACKENDS(PowerVarianceMetric);

TEST_P(PowerVarianceMetric, KnownValues) {
  auto info = MakeInfo({2, 8}, {1, 3});
  Floats means{4, 4};
  auto log2 = std::log(2.0);
  EXPECT_NEAR(Evaluate("poisson-nloglik", means, info),
              (4 - 3 * log2 + 3 * (4 - 16 * log2 + std::log(40320.0))) / 4, 1e-5);
  EXPECT_NEAR(Evaluate("tweedie-nloglik@1", means, info), 4 - 13 * log2, 1e-5);
  EXPECT_NEAR(Evaluate("tweedie-nloglik@1.5", means, info), 10.5, 1e-5);
  EXPECT_NEAR(Evaluate("tweedie-nloglik@2", means, info), 1.625 + 2 * log2, 1e-5);
  EXPECT_EQ(Evaluate("tweedie-nloglik@2", means, info), Evaluate("gamma-nloglik", means, info));
  EXPECT_NEAR(Evaluate("gamma-deviance", means, info), 1.25 - log2, 1e-5);
}

TEST_P(PowerVarianceMetric, EachRowIsWithinItsStatedError) {
  // Labels from 1e-20 to 1e20 and, more densely, where the Poisson loss changes its form.
  auto labels = LogUniform(3000, 46, 1);
  auto moderate = LogUniform(3000, 4, 2, 50);
  labels.insert(labels.end(), moderate.cbegin(), moderate.cend());
  for (auto const& name : kNames) {
    double worst = 0;
    for (float spread : {1e-3f, 1.0f, 30.0f}) {
      auto ratios = LogUniform(labels.size(), spread, 3);
      for (std::size_t i = 0; i < labels.size(); ++i) {
        auto y = labels[i];
        auto mu = y == 0 ? ratios[i] : y * ratios[i];
        if (y == 0 && name == "gamma-deviance") {
          continue;
        }
        auto [loss, tolerance] = Reference(name, y, mu);
        auto error = std::abs(Evaluate(name, {mu}, MakeInfo({y})) - loss);
        ASSERT_LE(error, tolerance) << name << " y=" << y << " mu=" << mu;
        worst = std::max<double>(worst, error / tolerance);
      }
    }
    RecordProperty(name, std::to_string(worst));
  }
}

TEST_P(PowerVarianceMetric, SumsAtAwkwardLengths) {
  ctx_.UpdateAllowUnknown(Args{{"nthread", "2"}});
  for (auto const& name : kNames) {
    for (auto n_rows : AwkwardLengths()) {
      for (std::size_t n_targets : {1, 3}) {
        auto labels = LogUniform(n_rows * n_targets, 2, 1);
        auto means = LogUniform(labels.size(), 2, 2);
        auto weights = LogUniform(n_rows, 1, 3);
        long double loss = 0, tolerance = 0, weight = 0;
        for (std::size_t i = 0; i < labels.size(); ++i) {
          if (i % 7 == 6) {
            labels[i] = 1e-20f;  // Left to the scalar code.
          }
          auto row = Reference(name, labels[i], means[i]);
          loss += weights[i / n_targets] * row.loss;
          tolerance += weights[i / n_targets] * row.tolerance;
          weight += weights[i / n_targets];
        }
        weight = n_rows == 0 ? 1 : weight;
        ASSERT_NEAR(Evaluate(name, means, MakeInfo(labels, weights, n_targets)), loss / weight,
                    tolerance / weight)
            << name << " on " << n_rows << " x " << n_targets;
      }
    }
  }
}

TEST_P(PowerVarianceMetric, ExtremeRowsAreNeverNaN) {
  auto means = Magnitudes();
  means.insert(means.end(), {-1.0f, kInf});
  for (auto const& name : kNames) {
    for (auto mean : means) {
      for (auto label : Magnitudes()) {
        for (auto weight : Magnitudes()) {
          ASSERT_FALSE(std::isnan(Evaluate(name, {mean}, MakeInfo({label}, {weight}))))
              << name << " mu=" << mean << " y=" << label << " w=" << weight;
        }
      }
    }
  }
}

TEST_P(PowerVarianceMetric, ARowWithoutExposureHasNoLossUnlessItHasAnEvent) {
  for (auto const& name : kNames) {
    auto with = [&](float label, float weight) {
      return Evaluate(name, {2, 0}, MakeInfo({3, label}, {1, weight}, 1, {0, -kInf}));
    };
    auto alone = Evaluate(name, {2}, MakeInfo({3}));
    EXPECT_DOUBLE_EQ(with(0, 1), alone / 2) << name;
    EXPECT_DOUBLE_EQ(with(5, 0), alone) << name;
    EXPECT_TRUE(FailsWith("`base_margin` is -inf at row 1", [&] { with(5, 1); })) << name;
  }
}
}  // namespace xgboost::power_variance_test
