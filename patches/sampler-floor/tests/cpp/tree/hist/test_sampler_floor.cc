/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include "../../../../src/tree/hist/sampler.h"

namespace xgboost::tree {
TEST(SamplingProbability, IsTheSameInAnyUnit) {
  for (float unit : {1e-30f, 1e-9f, 1.0f, 1e9f}) {
    EXPECT_FLOAT_EQ(SamplingProbability(4 * unit, unit), 0.25f) << unit;
  }
}

TEST(SamplingProbability, AThresholdOfZeroGivesNoNaN) { EXPECT_EQ(SamplingProbability(0, 0), 0); }
}  // namespace xgboost::tree
