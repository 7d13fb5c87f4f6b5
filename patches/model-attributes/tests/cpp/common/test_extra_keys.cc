/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <vector>  // for vector

#include "../../../src/common/extra_keys.h"

namespace xgboost::common {
namespace {
std::vector<ExtraKey> const kKeys{{nullptr, "top"}, {"objective", "inner"}, {nullptr, "unused"}};
constexpr char kInPlace[] =
    R"({"attributes": {"mine": "1"}, "objective": {"inner": {"a": "b"}}, "top": "x"})";
constexpr char kStowed[] =
    R"({"attributes": {"mine": "1", "inner": "{\"a\":\"b\"}", "top": "\"x\""}, "objective": {}})";
}  // namespace

TEST(ExtraKeys, AreSavedAsAttributes) {
  auto learner = Json::Load(kInPlace);
  StowExtraKeys(kKeys, &learner);
  EXPECT_EQ(learner, Json::Load(kStowed));
}

TEST(ExtraKeys, AreReadFromEitherPlaceWithoutChangingTheInput) {
  for (auto const* text : {kStowed, kInPlace}) {
    auto saved = Json::Load(text);
    EXPECT_EQ(UnstowExtraKeys(kKeys, saved), Json::Load(kInPlace));
    EXPECT_EQ(saved, Json::Load(text));
  }
}
}  // namespace xgboost::common
