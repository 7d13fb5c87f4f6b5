/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include "../power_variance_helpers.h"
#include "xgboost/context.h"  // for Context

namespace xgboost::power_variance_test {
TEST(BaseMargin, NaNAndPlusInfinityAreRefusedAndTheOldMarginStays) {
  Context ctx;
  MetaInfo info;
  info.num_row_ = 3;
  auto set = [&](Floats const& margin) {
    info.SetInfo(ctx, "base_margin", linalg::Make1dInterface(margin.data(), margin.size()));
  };
  Floats const valid{-kInf, 0, Limits::max()};
  set(valid);
  EXPECT_TRUE(FailsWith("nan at row 1.", [&] { set({0, Limits::quiet_NaN(), kInf}); }));
  EXPECT_TRUE(FailsWith("inf at row 2, column 0.", [&] { set({0, 0, 0, 0, kInf, 0}); }));
  EXPECT_TRUE(FailsWith("Invalid size", [&] { set({0, 0}); }));
  EXPECT_EQ(info.base_margin_.Data()->ConstHostVector(), valid);
}
}  // namespace xgboost::power_variance_test
