/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include "../../../src/objective/checked_labels.h"
#include "../learner_helpers.h"

namespace xgboost::learner_test {
TEST(CheckedLabels, OnlyNewDataRestartsTheCount) {
  auto matrix = MakeMatrix();
  obj::CheckedLabels checked;
  EXPECT_EQ(checked.Iteration(5, matrix, ObjInfo::kRegression), 0);
  EXPECT_EQ(checked.Iteration(5, matrix, ObjInfo::kRanking), 5);
  checked.Remember(matrix);
  EXPECT_EQ(checked.Iteration(5, matrix, ObjInfo::kRegression), 5);
  EXPECT_EQ(checked.Iteration(5, MakeMatrix(), ObjInfo::kRegression), 0);
  Set(matrix, "label", Column([](auto) { return 1; }));
  EXPECT_EQ(checked.Iteration(5, matrix, ObjInfo::kRegression), 0);
}

TEST(CheckedLabels, ALateRoundRefusesBadLabels) {
  auto learner = Train({{"objective", "count:poisson"}}, MakeMatrix(), 2);
  EXPECT_THROW(learner->UpdateOneIter(2, MakeMatrix(-1.0f)), dmlc::Error);
  EXPECT_EQ(learner->BoostedRounds(), 2);
}
}  // namespace xgboost::learner_test
