/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include "../../../src/data/matrix_stamp.h"
#include "../learner_helpers.h"

namespace xgboost::learner_test {
TEST(CheckedLabels, AStampMatchesOnlyTheSameMatrixWithTheSameFields) {
  auto matrix = MakeMatrix();
  EXPECT_FALSE(data::MatrixStamp{}.Matches(matrix));
  data::MatrixStamp stamp{matrix};
  EXPECT_TRUE(stamp.Matches(matrix));
  EXPECT_FALSE(stamp.Matches(MakeMatrix()));
  Set(matrix, "label", Column([](auto) { return 1; }));
  EXPECT_FALSE(stamp.Matches(matrix));
}

TEST(CheckedLabels, ALateRoundRefusesBadLabels) {
  auto good = MakeMatrix();
  Set(good, "label", Column([](auto) { return 1; }));
  for (std::string objective : {"count:poisson", "reg:tweedie", "reg:gamma", "binary:logistic",
                                "binary:hinge", "reg:squaredlogerror", "multi:softprob"}) {
    auto n_classes = objective == "multi:softprob" ? "2" : "0";
    auto learner = Train({{"objective", objective}, {"num_class", n_classes}}, good, 2);
    EXPECT_THROW(learner->UpdateOneIter(2, MakeMatrix(-1.0f)), dmlc::Error) << objective;
    EXPECT_EQ(learner->BoostedRounds(), 2);
  }
}
}  // namespace xgboost::learner_test
