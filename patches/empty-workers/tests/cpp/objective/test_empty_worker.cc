/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <memory>  // for unique_ptr

#include "xgboost/context.h"    // for Context
#include "xgboost/objective.h"  // for ObjFunction

namespace xgboost::obj {
TEST(EmptyWorker, NeedsNoColumnOfLabels) {
  Context ctx;
  for (auto const* name : {"reg:normal", "reg:expectileerror"}) {
    std::unique_ptr<ObjFunction> objective{ObjFunction::Create(name, &ctx)};
    objective->Configure({{"expectile_alpha", "0.3"}});
    MetaInfo info;
    linalg::Matrix<GradientPair> gpair;
    EXPECT_NO_THROW(objective->GetGradient(HostDeviceVector<float>{}, info, 0, &gpair)) << name;
    info.num_row_ = 1;
    EXPECT_THROW(objective->GetGradient({0, 0}, info, 1, &gpair), dmlc::Error) << name;
  }
}
}  // namespace xgboost::obj
