/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include "../../../src/tree/monotone_check.h"

namespace xgboost::tree {
TEST(MonotoneCheck, RefusesOnlyAConstrainedCategoricalFeature) {
  MetaInfo info;
  info.feature_types.HostVector() = {FeatureType::kNumerical, FeatureType::kCategorical};
  auto check = [&](char const* constraints) {
    TrainParam param;
    param.UpdateAllowUnknown(Args{{"monotone_constraints", constraints}});
    CheckMonotoneIsNumerical(param, info);
  };
  EXPECT_NO_THROW(check("(1)"));
  EXPECT_NO_THROW(check("(-1, 0)"));
  EXPECT_THROW(check("(0, 1)"), dmlc::Error);
  EXPECT_THROW(check("(0, -1)"), dmlc::Error);
}
}  // namespace xgboost::tree
