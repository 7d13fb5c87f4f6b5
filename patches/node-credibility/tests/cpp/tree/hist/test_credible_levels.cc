/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <numeric>  // for accumulate
#include <vector>   // for vector

#include "../../../../src/common/categorical.h"         // for Decision
#include "../../../../src/tree/hist/credible_levels.h"  // for CredibleLevels

namespace xgboost::tree {
namespace {
using Bins = std::vector<GradientPairPrecise>;

CredibleLevels Read(Bins const& bins, GradientPairPrecise missing = {}) {
  CredibleLevels levels;
  levels.Read(bins, std::accumulate(bins.cbegin(), bins.cend(), missing));
  return levels;
}

std::vector<bool> GoLeft(CredibleLevels::Split const& split, int n_categories) {
  std::vector<bool> left;
  for (int category = 0; category < n_categories; ++category) {
    left.push_back(common::Decision(split.right, category));
  }
  return left;
}
}  // namespace

TEST(CredibleLevels, EqualLevelsHaveTheClosedForm) {
  // z = +-1 and H_k = 10, so t = 1 / phi - (1 - 1/4) / 10.
  auto levels = Read({{10, 10}, {-10, 10}, {10, 10}, {-10, 10}});
  ASSERT_TRUE(levels.Estimate(2.0));
  EXPECT_NEAR(levels.VarianceRatio(), 0.425, 1e-12);
  auto z = 4.25 / 5.25;
  EXPECT_NEAR(levels.WholeGain(), 40 * z * z, 1e-9);
  auto lower = levels.Cuts().front();
  EXPECT_NEAR(lower.observed.GetGrad(), -20, 1e-9);
  EXPECT_NEAR(lower.credible.GetGrad(), -20 * z, 1e-9);
  EXPECT_FALSE(levels.Estimate(14.0));
}

TEST(CredibleLevels, AbsentLevelsTakeTheSideThatIsAskedFor) {
  auto levels = Read({{10, 10}, {0, 0}, {-10, 10}});
  ASSERT_TRUE(levels.Estimate(1.0));
  levels.Cuts();
  EXPECT_EQ(GoLeft(levels.SplitAt(0, true), 4), (std::vector{false, true, true, true}));
  EXPECT_EQ(GoLeft(levels.SplitAt(0, false), 4), (std::vector{true, true, false, true}));
}

TEST(CredibleLevels, MissingValuesCanStandAlone) {
  auto levels = Read({{-5, 10}, {0, 0}, {-5, 10}}, {10, 10});
  ASSERT_TRUE(levels.Estimate(1.0));
  levels.Cuts();
  auto split = levels.SplitAt(0, true);
  EXPECT_EQ(GoLeft(split, 3), (std::vector{false, false, false}));
  EXPECT_TRUE(split.missing_goes_left);
  EXPECT_FALSE(split.lower_goes_left);
}

TEST(CredibleLevels, SizeDoesNotDependOnTheLabels) {
  // With c = 1/2, the second level's curvature comes from its labels, and its size is 1.
  auto levels = Read({{0, 1000}, {-198, 100}, {0, 100}});
  auto const& cuts = levels.CutBySize(0.5);
  ASSERT_EQ(cuts.size(), 1);
  EXPECT_NEAR(cuts.front().observed.GetGrad(), -198, 1e-9);
  EXPECT_TRUE(levels.CutBySize(0.0).empty());
}
}  // namespace xgboost::tree
