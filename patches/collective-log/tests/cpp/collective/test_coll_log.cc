/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cstdint>  // for int8_t
#include <string>   // for string
#include <utility>  // for exchange
#include <vector>   // for vector

#include "../../../src/collective/coll.h"  // for Coll
#include "../../../src/collective/comm.h"  // for RabitComm
#include "xgboost/global_config.h"         // for GlobalConfigThreadLocalStore

namespace xgboost::collective {
TEST(CollLog, NamesTheCallAtTheDebugLevelOnly) {
  auto log_at = [](int verbosity) {
    auto* config = GlobalConfigThreadLocalStore::Get();
    auto original = std::exchange(config->verbosity, verbosity);
    ::testing::internal::CaptureStderr();
    Context ctx;
    std::vector<std::int8_t> data(24);
    SafeColl(Coll{}.Broadcast(&ctx, RabitComm{}, common::Span{data}, 0));
    config->verbosity = original;
    return ::testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(log_at(2), "");
  EXPECT_NE(log_at(3).find("Collective: Broadcast of 24 bytes"), std::string::npos);
}
}  // namespace xgboost::collective
