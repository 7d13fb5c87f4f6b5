/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <random>  // for mt19937
#include <string>  // for to_string
#include <vector>  // for vector

#include "../../../../src/tree/hist/feature_bundles.h"  // for FeatureBundles
#include "../../../../src/tree/hist/partition_simd.h"   // for PartitionSimd
#include "../../../../src/tree/hist/row_shards.h"       // for RowShards
#include "../../common/test_simd.h"                     // for BackendTest
#include "../../common/test_tables.h"                   // for Forest, Table

namespace xgboost::tree {
using table_test::Forest;
using table_test::Table;

class RowShardsTest : public BackendTest {
 protected:
  /** @brief `approx` keeps the general partitioner. With a bin for each value, its cuts are ours.
   */
  void ExpectGeneralTrees(Table const& table, Args args) {
    args.insert(args.end(), {{"max_bin", "1024"}, {"tree_method", "approx"}});
    Forest general{&ctx_, table.Matrix(), args};
    general.Grow(2);
    args.back().second = "hist";
    for (int n_threads : {1, 2, 5}) {
      Context ctx;
      ctx.UpdateAllowUnknown(Args{{"nthread", std::to_string(n_threads)}});
      auto train = table.Matrix();
      Forest sharded{&ctx, train, args};
      sharded.Grow(2);
      for (std::size_t i = 0; i < 2; ++i) {
        auto const& expected = *general.Model().trees[i];
        EXPECT_EQ(expected.NumNodes() > 1, table.n_rows > 1);
        EXPECT_TRUE(sharded.Model().trees[i]->Equal(expected)) << n_threads << " threads";
      }
      EXPECT_EQ(sharded.Predict(train), general.Predict(table.Matrix()));
    }
  }
};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(RowShardsTest);

TEST_P(RowShardsTest, SplitKeepsTheOrderOnBothSides) {
  auto split = common::simd::Dispatch([](auto isa) { return &PartitionSimd<isa>::Split; });
  std::mt19937 random;
  for (auto size : AwkwardLengths()) {
    std::vector<std::uint16_t> rows(size), right(size), expected[2];
    std::vector<std::uint8_t> sides(size / kRowsInGroup + 1);
    for (std::size_t i = 0; i < size; ++i) {
      auto side = random() % 2;
      sides[i / kRowsInGroup] |= side << (i % kRowsInGroup);
      expected[side].push_back(rows[i] = random());
    }
    right.resize(split(rows.data(), size, sides.data(), right.data()));
    rows.resize(size - right.size());
    EXPECT_EQ(rows, expected[0]);
    EXPECT_EQ(right, expected[1]);
  }
}

TEST_P(RowShardsTest, AnyNumberOfShards) {
  for (std::size_t n_rows : {1, 9, 1025, int{2 * RowShards::kMaxShardSize + 3}}) {
    ExpectGeneralTrees({n_rows, {7, 200, -3, -40}}, {});
  }
}

TEST_P(RowShardsTest, MissingValuesInDenseAndSparseColumns) {
  for (auto missing : {0.1, 0.9}) {
    ExpectGeneralTrees({20000, {7, 200, -3, -40}, missing}, {});
  }
}

TEST_P(RowShardsTest, BinsOfTwoBytes) {
  for (auto missing : {0.0, 0.1}) {
    ExpectGeneralTrees({5000, {700, -300}, missing}, {});
  }
}

TEST_P(RowShardsTest, MoreFeaturesThanOnePassTakes) {
  ExpectGeneralTrees({3000, std::vector<int>(70, 9)}, {{"max_depth", "4"}});
}

TEST_P(RowShardsTest, BundledFeatures) {
  for (auto missing : {0.0, 0.1, 0.6}) {
    Table table{20000, {1, 3, -3, 200, 2, 5, -9, 2, 2, 256}, missing};
    auto matrix = table.Matrix();
    FeatureBundles bundles;
    bundles.Reset(&ctx_, *matrix->GetBatches<GHistIndexMatrix>(&ctx_, {256, 0.2}).begin());
    EXPECT_EQ(bundles.Size(), 4);
    ExpectGeneralTrees(table, {{"max_depth", "8"}});
  }
}

TEST(FeatureBundles, NoneForRowsThatRepeatAFeature) {
  for (unsigned last : {1, 0}) {
    std::vector<std::size_t> starts{0};
    std::vector<unsigned> features;
    while (starts.size() <= 1000) {
      features.insert(features.end(), {0, 1});
      starts.push_back(features.size());
    }
    std::vector<float> values(features.size(), 1.0f);
    data::CSRArrayAdapter adapter{linalg::Make1dInterface(starts.data(), starts.size()),
                                  linalg::Make1dInterface(features.data(), features.size()),
                                  linalg::Make1dInterface(values.data(), values.size()), 3};
    std::unique_ptr<DMatrix> matrix{DMatrix::Create(&adapter, -1, 1)};
    // The entry is changed afterwards, as a matrix may refuse to be made with it.
    auto const& page = *matrix->GetBatches<SparsePage>().begin();
    const_cast<SparsePage&>(page).data.HostVector().back().index = last;
    Context ctx;
    FeatureBundles bundles;
    bundles.Reset(&ctx, *matrix->GetBatches<GHistIndexMatrix>(&ctx, {256, 0.2}).begin());
    EXPECT_EQ(bundles.Size(), last);
  }
}

TEST_P(RowShardsTest, BestLeafFirst) {
  ExpectGeneralTrees({5000, {7, 200, -40}},
                     {{"grow_policy", "lossguide"}, {"max_depth", "0"}, {"max_leaves", "50"}});
}

TEST_P(RowShardsTest, ParentsDroppedFromTheCache) {
  ExpectGeneralTrees({5000, {7, 200, -40}}, {{"max_depth", "9"}, {"max_cached_hist_node", "4"}});
}
}  // namespace xgboost::tree
