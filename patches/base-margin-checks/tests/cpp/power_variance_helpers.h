/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_helpers.h
 * \brief Inputs for the tests of the power-variance objectives and metrics.
 */
#ifndef XGBOOST_TESTS_CPP_POWER_VARIANCE_HELPERS_H_
#define XGBOOST_TESTS_CPP_POWER_VARIANCE_HELPERS_H_

#include <gtest/gtest.h>

#include <cmath>    // for exp
#include <cstddef>  // for size_t
#include <limits>   // for numeric_limits
#include <random>   // for mt19937
#include <string>   // for string
#include <vector>   // for vector

#include "xgboost/data.h"     // for MetaInfo
#include "xgboost/logging.h"  // for dmlc::Error

namespace xgboost::power_variance_test {
using Floats = std::vector<float>;
using Limits = std::numeric_limits<float>;
inline constexpr float kInf = Limits::infinity();
inline constexpr double kEps = Limits::epsilon();

/** @brief Row-major `labels` and `offsets`; `weights` has one entry per row. */
inline MetaInfo MakeInfo(Floats const& labels, Floats const& weights = {},
                         std::size_t n_targets = 1, Floats const& offsets = {}) {
  MetaInfo info;
  info.num_row_ = labels.size() / n_targets;
  info.labels.Reshape(info.num_row_, n_targets);
  info.labels.Data()->HostVector() = labels;
  info.weights_.HostVector() = weights;
  info.base_margin_.Reshape(offsets.size() / n_targets, n_targets);
  info.base_margin_.Data()->HostVector() = offsets;
  return info;
}

inline Floats Uniform(std::size_t size, float low, float high, unsigned seed) {
  std::mt19937 rng{seed};
  Floats values(size);
  for (auto& value : values) {
    value = std::uniform_real_distribution<float>{low, high}(rng);
  }
  return values;
}

/** @brief Values between exp(-spread) and exp(spread), and zero at every `zero_period`-th place. */
inline Floats LogUniform(std::size_t size, float spread, unsigned seed,
                         std::size_t zero_period = 0) {
  auto values = Uniform(size, -spread, spread, seed);
  for (std::size_t i = 0; i < size; ++i) {
    values[i] = zero_period != 0 && i % zero_period == 0 ? 0.0f : std::exp(values[i]);
  }
  return values;
}

/** @brief Zero, and positive floats from the smallest to the largest. */
inline Floats Magnitudes() {
  return {0.0f, Limits::denorm_min(), Limits::min(), 1e-20f, 1.0f, 3.0f, 1e20f, Limits::max()};
}

/** @brief Succeeds if `fn` throws an error that contains `text`. */
template <typename Fn>
::testing::AssertionResult FailsWith(std::string const& text, Fn fn) {
  try {
    fn();
  } catch (dmlc::Error const& error) {
    return ::testing::AssertionResult{std::string{error.what()}.find(text) != std::string::npos}
           << "The error is: " << error.what();
  }
  return ::testing::AssertionFailure() << "There was no error.";
}
}  // namespace xgboost::power_variance_test

#endif  // XGBOOST_TESTS_CPP_POWER_VARIANCE_HELPERS_H_
