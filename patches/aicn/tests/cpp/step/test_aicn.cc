/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>  // for nan

#include "../../../src/step/aicn.h"

namespace xgboost::step {
namespace {
/** @brief Parts with delta = 1, whose loss is the cubic model with the given constants. */
Trial Cubic(PerPart const& constants) {
  return [=](PerPart alphas, std::vector<bool> const&) {
    for (std::size_t i = 0; i < alphas.size(); ++i) {
      auto a = alphas[i];
      alphas[i] = -a + a * a / 2 + constants[i] * a * a * a / 6;
    }
    return alphas;
  };
}
}  // namespace

TEST(Aicn, DampingMinimisesTheCubicModel) {
  EXPECT_EQ(Damping(10, 0), 1);
  EXPECT_DOUBLE_EQ(Damping(2, 2), 0.5);
  auto alpha = Damping(10, 0.7);
  EXPECT_NEAR(-1 + alpha + 10 * 0.7 * alpha * alpha / 2, 0, 1e-15);
}

TEST(Aicn, DoublesTheConstantUntilItBoundsTheLoss) {
  auto step = Adapt(1, {-1}, {0}, Cubic({20}));
  EXPECT_TRUE(step.accepted);
  EXPECT_EQ(step.trials, 6);
  EXPECT_EQ(step.cubic_constant, 32);
  EXPECT_EQ(step.next_cubic_constant, 8);
  EXPECT_EQ(step.alphas, PerPart{Damping(32, 1)});
}

TEST(Aicn, EachPartHasItsOwnConstantAndTheMedianCarriesOn) {
  auto step = Adapt(1, {-1, -1, -1, -1, 0}, PerPart(5), Cubic({0.5, 3, 7, 100, 0}));
  EXPECT_EQ(step.alphas,
            (PerPart{Damping(1, 1), Damping(4, 1), Damping(8, 1), Damping(128, 1), 1}));
  EXPECT_EQ(step.cubic_constant, 6);
}

TEST(Aicn, TheConstantHasAFloor) {
  EXPECT_EQ(Adapt(1e-30, {-1}, {0}, Cubic({0})).cubic_constant, 1e-6);
}

TEST(Aicn, GivesUpWithoutRaisingTheConstant) {
  auto step = Adapt(3, {-1}, {0}, [](auto const&, auto const&) { return PerPart{std::nan("")}; });
  EXPECT_FALSE(step.accepted);
  EXPECT_EQ(step.trials, 64);
  EXPECT_EQ(step.next_cubic_constant, 3);
}

TEST(Aicn, TakesNoStepUphill) {
  auto step = Adapt(3, {1}, {0}, Cubic({0}));
  EXPECT_EQ(step.alphas, PerPart{0});
  EXPECT_EQ(step.trials, 0);
}
}  // namespace xgboost::step
