/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <optional>  // for optional
#include <vector>    // for vector

#include "../../../src/predictor/byte_predictor.h"  // for TryPredictInBytes
#include "../common/test_simd.h"                    // for BackendTest
#include "../common/test_tables.h"                  // for Forest, Table

namespace xgboost::predictor {
using table_test::Forest;
using table_test::Table;

// Larger sets would be left to the walker.
Args const kSmallSets{{"max_cat_to_onehot", "1"}, {"max_cat_threshold", "4"}};

class ByteForestTest : public BackendTest {
 protected:
  /** @brief The scalar backend always takes the general predictor. */
  std::vector<float> General(Forest* forest, Table const& table) const {
    common::simd::Select("scalar");
    auto predictions = forest->Predict(table.Matrix());
    common::simd::Select(GetParam());
    return predictions;
  }

  /** @brief One batch through the trees up to `end`, or through all of them. */
  std::optional<std::vector<float>> Once(Forest const& forest, Table const& table,
                                         bst_tree_t end = 0) const {
    auto matrix = table.Matrix();
    auto page = (*matrix->GetBatches<SparsePage>().begin()).GetView();
    auto read = [&](std::size_t row, float* out) {
      for (auto entry : page[row]) {
        out[entry.index] = entry.fvalue;
      }
    };
    auto const& model = forest.Model();
    auto n_outputs = model.learner_model_state->OutputLength();
    std::vector<float> sums(table.n_rows * n_outputs);
    auto out = linalg::MakeTensorView(&ctx_, common::Span{sums}, table.n_rows, n_outputs);
    end = end == 0 ? model.trees.size() : end;
    auto done = TryPredictInBytes(model, 0, end, {0, table.n_rows, read, {}}, 3, out);
    return done ? std::optional{sums} : std::nullopt;
  }

  /** @brief Repeat the batch until it has repaid the compiling of any of these tests' forests. */
  std::optional<std::vector<float>> InBytes(Forest const& forest, Table const& table) const {
    std::optional<std::vector<float>> sums;
    for (std::size_t n_rows = 0; !sums && n_rows < 1000000; n_rows += table.n_rows) {
      sums = Once(forest, table);
    }
    return sums;
  }

  void ExpectGeneral(Forest* forest, Table const& table) const {
    auto expected = GetParam() == "scalar" ? std::nullopt : std::optional{General(forest, table)};
    EXPECT_EQ(InBytes(*forest, table), expected);
  }
};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(ByteForestTest);

TEST_P(ByteForestTest, AnyNumberOfRowsAndOutputs) {
  for (bst_target_t n_outputs : {1, 3}) {
    Forest forest{&ctx_, Table{2000, {7, 200, -3, -40}, 0.1}.Matrix(), kSmallSets, n_outputs};
    forest.Grow(7);
    for (std::size_t n_rows : {128, 255, 256, 257, 15000}) {
      ExpectGeneral(&forest, {n_rows, {7, 200, -3, -40}, n_rows % 2 * 0.1, 1});
    }
  }
}

TEST_P(ByteForestTest, ValuesThatTrainingNeverSaw) {
  Forest forest{&ctx_, Table{2000, {7, 200, -3, -40}}.Matrix(), kSmallSets};
  // The categories are out of range, and then negative and fractional.
  ExpectGeneral(&forest.Grow(7), {2000, {90, 900, -9, -900}, 0.2, 1});
  ExpectGeneral(&forest, {2000, {90, 900, 30, 200}, 0.2, 1});
}

TEST_P(ByteForestTest, MoreCodesThanOneByteHolds) {
  Forest numbers{&ctx_, Table{5000, {3000}, 0.05}.Matrix(), {{"max_bin", "3000"}}};
  ExpectGeneral(&numbers.Grow(80), {5000, {3000}, 0.05, 1});
  Forest categories{&ctx_, Table{5000, {-600, 9}, 0.05}.Matrix(), kSmallSets};
  ExpectGeneral(&categories.Grow(5), {5000, {-600, 9}, 0.05, 1});
}

TEST_P(ByteForestTest, TreesTooLargeForVectors) {
  Forest forest{&ctx_, Table{20000, {200, 200, 200, -5}, 0.1}.Matrix(), {{"max_depth", "14"}}};
  ASSERT_GT(forest.Grow(5).Model().trees.front()->NumNodes(), 511);
  for (auto missing : {0.0, 0.1}) {
    ExpectGeneral(&forest, {1003, {200, 200, 200, -5}, missing, 1});
  }
}

TEST_P(ByteForestTest, LeavesFewRowsAndLongPathsToTheGeneralPredictor) {
  Table table{20000, {200, 200}};
  Forest shallow{&ctx_, table.Matrix(), {}};
  EXPECT_FALSE(InBytes(shallow.Grow(3), {127, table.levels}));
  Forest deep{&ctx_, table.Matrix(), {{"max_depth", "100"}, {"lambda", "0"}}};
  ASSERT_GT(deep.Grow(3).Model().trees.front()->MaxDepth(), 7 + 32);
  EXPECT_FALSE(InBytes(deep, table));
}

TEST_P(ByteForestTest, LeavesSetsOfManyRunsToTheWalker) {
  Table table{20000, {9, -200}};
  EXPECT_FALSE(InBytes(Forest{&ctx_, table.Matrix(), {{"max_cat_to_onehot", "1"}}}.Grow(3), table));
}

TEST_P(ByteForestTest, CompilesOnlyForRowsThatRepayIt) {
  Table small{200, {200, 200, 200}}, large{100000, small.levels};
  Forest forest{&ctx_, Table{20000, small.levels}.Matrix(), {{"max_depth", "8"}}};
  auto has_vectors = GetParam() != "scalar";
  EXPECT_FALSE(Once(forest.Grow(4), small));
  EXPECT_EQ(Once(forest, large).has_value(), has_vectors);
  // Small batches on another range neither add up across these nor displace the compiled one.
  for (int i = 0; i < 200; ++i) {
    ASSERT_FALSE(Once(forest, small, 3));
    ASSERT_EQ(Once(forest, small).has_value(), has_vectors);
  }
}
}  // namespace xgboost::predictor
