/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include "../../../src/step/step_log.h"
#include "../learner_helpers.h"

namespace xgboost::learner_test {
TEST(StepLog, HasTheLossAndTheFactorOfEachRoundSinceItWasLastRead) {
  auto matrix = MakeMatrix();
  Set(matrix, "label", Column([](auto) { return 8; }));
  auto learner = Train({{"eta", "4"}, {"lambda", "0"}, {"base_score", "0"}}, matrix, 0);
  auto& log = learner->GetStepLog();
  log.SetRecording(true);
  learner->UpdateOneIter(0, matrix);

  auto records = log.TakeRecords();
  ASSERT_EQ(records.size(), 1);
  // The step is four times too long, and a quarter of it fits the labels exactly.
  EXPECT_EQ(records[0].alpha, 0.25);
  EXPECT_EQ(records[0].loss, 0);
  EXPECT_EQ(records[0].delta, 8 * std::sqrt(kRows));
  EXPECT_TRUE(log.TakeRecords().empty());
}

TEST(StepLog, RefusesRoundsThatItCannotRecord) {
  auto matrix = MakeMatrix();
  auto learner = Train({{"rate_drop", "0.5"}}, matrix, 1);
  learner->GetStepLog().SetRecording(true);
  EXPECT_THROW(learner->UpdateOneIter(1, matrix), dmlc::Error);
}
}  // namespace xgboost::learner_test
