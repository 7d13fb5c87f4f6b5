/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>    // for abs, ldexp
#include <utility>  // for pair

#include "../../../src/step/search.h"

namespace xgboost::step {
namespace {
/** @brief The factor found, and the number of trials. */
template <typename Fn>
std::pair<double, int> Find(bool has_loss, Fn value_at) {
  Search search{0.0, 64, has_loss};
  int trials = 0;
  for (; search.Open(); ++trials) {
    search.Report(value_at(search.Factor()));
  }
  return {search.Factor(), trials};
}
}  // namespace

TEST(StepSearch, ComesWithinAFactorOfTwoOfAnyMinimumInFewTrials) {
  for (int halvings = 1; halvings <= 63; ++halvings) {
    auto best = std::ldexp(1.1, -halvings);
    auto by_loss = Find(true, [&](double t) { return std::abs(t - best) - best; });
    auto by_slope = Find(false, [&](double t) { return t - best; });
    for (auto [factor, trials] : {by_loss, by_slope}) {
      EXPECT_EQ(factor, std::ldexp(1.0, -halvings));
      EXPECT_LE(trials, 13);
    }
  }
}

TEST(StepSearch, EndsAtZeroIfNothingDescends) {
  EXPECT_EQ(Find(true, [](double t) { return t; }), std::pair(0.0, 7));
}
}  // namespace xgboost::step
