/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>    // for nextafter
#include <limits>   // for numeric_limits
#include <utility>  // for pair
#include <vector>   // for vector

#include "../../../src/predictor/byte_forest.h"  // for ByteForest
#include "../../../src/predictor/predict_fn.h"   // for GetNextNode
#include "../../../src/predictor/set_walker.h"   // for TryWalkSets
#include "../common/test_simd.h"                 // for BackendTest
#include "../common/test_tables.h"               // for Forest, Table

namespace xgboost::predictor {
using table_test::Forest;
using table_test::Table;

namespace {
using Limits = std::numeric_limits<float>;
using Rows = std::vector<std::vector<float>>;

Args const kSets{{"max_cat_to_onehot", "1"}, {"max_cat_threshold", "1000000"}};

Rows RowsOf(Table const& table) {
  Rows rows(table.n_rows, std::vector<float>(table.levels.size(), Limits::quiet_NaN()));
  auto matrix = table.Matrix();
  auto page = (*matrix->GetBatches<SparsePage>().begin()).GetView();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (auto entry : page[row]) {
      rows[row][entry.index] = entry.fvalue;
    }
  }
  return rows;
}

/** @brief The sums that upstream's rule for one step gives, tree by tree. */
std::vector<float> OneByOne(gbm::GBTreeModel const& model, bst_tree_t begin, Rows const& rows) {
  auto n_outputs = model.learner_model_state->OutputLength();
  std::vector<float> sums(rows.size() * n_outputs);
  for (std::size_t i = begin; i < model.trees.size(); ++i) {
    auto tree = model.trees[i]->HostScView();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      bst_node_t nidx = RegTree::kRoot;
      while (!tree.IsLeaf(nidx)) {
        nidx = GetNextNode<true, true>(tree, nidx, rows[row][tree.SplitIndex(nidx)], tree.cats);
      }
      sums[row * n_outputs + model.tree_info.ConstHostVector()[i]] += tree.LeafValue(nidx);
    }
  }
  return sums;
}
}  // namespace

class SetWalkerTest : public BackendTest {
 protected:
  void Expect(bool walked, Forest const& forest, Rows const& rows, bst_tree_t begin = 0,
              std::int32_t n_threads = 3) const {
    auto read = [&](std::size_t row, float* out) {
      std::copy(rows[row].cbegin(), rows[row].cend(), out);
    };
    auto const& model = forest.Model();
    auto n_outputs = model.learner_model_state->OutputLength();
    std::vector<float> sums(rows.size() * n_outputs);
    auto out = linalg::MakeTensorView(&ctx_, common::Span{sums}, rows.size(), n_outputs);
    walked = walked && GetParam() != "scalar";
    EXPECT_EQ(
        TryWalkSets(model, begin, model.trees.size(), {0, rows.size(), read, {}}, n_threads, out),
        walked);
    EXPECT_EQ(sums, walked ? OneByOne(model, begin, rows) : std::vector<float>(sums.size()));
  }
};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(SetWalkerTest);

TEST_P(SetWalkerTest, AnyNumberOfRowsAndOutputs) {
  std::vector<int> levels{7, 200, -3, -1000};
  for (bst_target_t n_outputs : {1, 3}) {
    Forest forest{&ctx_, Table{4000, levels, 0.1}.Matrix(), kSets, n_outputs};
    forest.Grow(4);
    for (std::size_t n_rows : {40, 255, 256, 257, 1001}) {
      Expect(true, forest, RowsOf({n_rows, levels, n_rows % 2 * 0.1, 1}), n_rows % 3);
    }
    // One thread takes these in more than one block.
    Expect(true, forest, RowsOf({140000, levels, 1e-3, 1}), 0, 1);
  }
}

TEST_P(SetWalkerTest, ValuesAtTheEdgesOfFloats) {
  Forest forest{&ctx_, Table{4000, {-70, 25}, 0.1}.Matrix(), kSets};
  std::vector<float> values{0.0f, Limits::denorm_min(), 0.5f, 16777215, 16777216, 3e9f};
  values.insert(values.cend(), {Limits::max(), Limits::infinity(), Limits::quiet_NaN()});
  for (float value = 0.25f; value < 130; value += value < 4 ? 0.25f : 1.0f) {
    values.insert(values.cend(), {value, std::nextafter(value, 0.0f)});
  }
  Rows rows;
  for (auto category : values) {
    for (auto number : values) {
      rows.insert(rows.cend(), {{category, number}, {category, -number}, {-category, number}});
    }
  }
  Expect(true, forest.Grow(30), rows);
}

TEST_P(SetWalkerTest, LongPathsAndPrunedTrees) {
  Table table{5000, {200, 200, -30}, 0.1};
  for (auto const* loss : {"0", "5"}) {
    Forest forest{&ctx_, table.Matrix(), {{"max_depth", "100"}, {"min_split_loss", loss}}};
    Expect(true, forest.Grow(3), RowsOf(table));
  }
}

TEST_P(SetWalkerTest, LeavesFewRowsAndPlainNumbersToTheGeneralPredictor) {
  Table sets{2000, {-100}}, numbers{2000, {100}};
  Expect(false, Forest{&ctx_, sets.Matrix(), kSets}.Grow(3), RowsOf({15, sets.levels}));
  Expect(false, Forest{&ctx_, numbers.Matrix(), kSets}.Grow(3), RowsOf(numbers));
}

TEST(SetWalker, TakesOverFromBytesWhenSetsHaveManyRuns) {
  Context ctx;
  for (auto [levels, suits] : {std::pair{-6, true}, std::pair{-3000, false}}) {
    Forest forest{&ctx, Table{5000, {200, levels}}.Matrix(), kSets};
    EXPECT_EQ(ByteForest::SuitsSets(forest.Grow(3).Model(), 0, 3), suits);
  }
}
}  // namespace xgboost::predictor
