/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <vector>  // for vector

#include "../../../src/predictor/coded_rows.h"  // for CodedRows
#include "../common/test_simd.h"                // for BackendTest
#include "../common/test_tables.h"              // for Forest, Table

namespace xgboost::predictor {
using table_test::Forest;
using table_test::Table;

class CodedRowsTest : public BackendTest {
 protected:
  /** @brief Add each round as it is grown, and compare with all of them on a new matrix. */
  void ExpectToKeepUp(Table const& train_table, Table const& table, bool coded,
                      bst_target_t n_outputs = 1) {
    auto train = train_table.Matrix(), valid = table.Matrix(), cached = table.Matrix();
    Forest forest{&ctx_, train, {{"tree_method", "hist"}, {"max_cat_to_onehot", "4"}}, n_outputs};
    CodedRows rows;
    HostDeviceVector<float> sums(table.n_rows * n_outputs, 0.0f);
    coded = coded && GetParam() != "scalar";
    for (bst_tree_t round = 0; round < 6; ++round) {
      auto const& model = forest.Grow(1).Model();
      ASSERT_EQ(rows.TryPredict(&ctx_, train.get(), valid.get(), model, round * n_outputs,
                                (round + 1) * n_outputs, &sums),
                coded);
      auto through_the_booster = forest.Predict(cached);
      common::simd::Select("scalar");
      auto expected = forest.Predict(table.Matrix());
      common::simd::Select(GetParam());
      EXPECT_EQ(through_the_booster, expected);
      EXPECT_EQ(sums.ConstHostVector(), coded ? expected : std::vector<float>(sums.Size()));
    }
  }
};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(CodedRowsTest);

TEST_P(CodedRowsTest, MissingValuesOnEitherSide) {
  for (auto in_training : {0.0, 0.3}) {
    for (auto in_evaluation : {0.0, 0.3}) {
      ExpectToKeepUp({2000, {2, 700, -3, -300}, in_training},
                     {5001, {9, 900, -5, -400}, in_evaluation, 1}, true);
      // Sets of so few levels are tested in bytes.
      ExpectToKeepUp({2000, {2, 700, -3, -6}, in_training},
                     {5001, {9, 900, -5, -400}, in_evaluation, 1}, true);
    }
  }
}

TEST_P(CodedRowsTest, SeveralOutputs) { ExpectToKeepUp({500, {9, -9}}, {300, {9, -9}}, true, 3); }

TEST_P(CodedRowsTest, MoreLevelsThanBytesCouldHold) {
  ExpectToKeepUp({9000, {9, -9000}, 0.1}, {3001, {20, -9900}, 0.1, 1}, true, 2);
}

TEST_P(CodedRowsTest, SparseRowsAreNotEncoded) {
  ExpectToKeepUp({2000, {9, 9, 9}, 0.9}, {2000, {9, 9, 9}, 0.9, 1}, false);
  ExpectToKeepUp({2000, {9, 9, -900}, 0.9}, {2000, {9, 9, -900}, 0.9, 1}, false);
}

TEST_P(CodedRowsTest, RefusesTreesWithOtherCuts) {
  auto train = Table{2000, {5}}.Matrix(), valid = Table{2000, {200}}.Matrix();
  Forest first{&ctx_, train, {}}, second{&ctx_, valid, {}};
  CodedRows rows;
  HostDeviceVector<float> sums(2000, 0.0f);
  EXPECT_EQ(rows.TryPredict(&ctx_, train.get(), valid.get(), first.Grow(1).Model(), 0, 1, &sums),
            GetParam() != "scalar");
  auto before = sums.ConstHostVector();
  EXPECT_FALSE(
      rows.TryPredict(&ctx_, train.get(), valid.get(), second.Grow(1).Model(), 0, 1, &sums));
  EXPECT_EQ(sums.ConstHostVector(), before);
}
}  // namespace xgboost::predictor
