/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>    // for sin
#include <memory>   // for shared_ptr, unique_ptr
#include <numeric>  // for iota
#include <string>   // for to_string
#include <vector>   // for vector

#include "../../src/common/parallel_copy.h"
#include "../../src/data/adapter.h"  // for DenseAdapter
#include "xgboost/learner.h"         // for Learner

namespace xgboost {
namespace {
std::shared_ptr<DMatrix> Waves(std::size_t n_rows, std::size_t n_targets) {
  std::vector<float> feature, labels;
  for (std::size_t i = 0; i < n_rows; ++i) {
    feature.push_back(std::sin(1.0 * i + n_rows));
    for (std::size_t t = 1; t <= n_targets; ++t) {
      labels.push_back(std::sin(3.0 * t * feature.back()));
    }
  }
  data::DenseAdapter adapter{feature.data(), n_rows, 1};
  std::shared_ptr<DMatrix> matrix{DMatrix::Create(&adapter, -2.0f, 1)};
  matrix->Info().labels.Reshape(n_rows, n_targets);
  matrix->Info().labels.Data()->Copy(labels);
  return matrix;
}

std::vector<float> TrainInTurns(Args const& args, std::size_t n_targets, bool reset) {
  std::vector matrices{Waves(20000, n_targets), Waves(300, n_targets), Waves(300, n_targets)};
  std::unique_ptr<Learner> learner{Learner::Create(matrices)};
  learner->Configure(args);
  int round = 0;
  for (auto turn : {0, 0, 1, 2, 0, 0}) {
    learner->UpdateOneIter(round++, matrices[turn]);
    if (reset) {
      learner->Reset();
    }
  }
  HostDeviceVector<float> margins;
  learner->Predict(matrices[0], true, &margins, 0, 0);
  return margins.ConstHostVector();
}
}  // namespace

TEST(RoundBuffers, NothingIsLeftFromEarlierRounds) {
  for (auto const& args : {Args{}, Args{{"tree_method", "approx"}}, Args{{"tree_method", "exact"}},
                           Args{{"updater", "grow_quantile_histmaker,prune"}, {"gamma", "5"}},
                           Args{{"booster", "gblinear"}, {"updater", "coord_descent"}}}) {
    EXPECT_EQ(TrainInTurns(args, 1, false), TrainInTurns(args, 1, true));
  }
  for (auto strategy : {"one_output_per_tree", "multi_output_tree"}) {
    Args args{{"multi_strategy", strategy}};
    EXPECT_EQ(TrainInTurns(args, 2, false), TrainInTurns(args, 2, true)) << strategy;
  }
}

TEST(RoundBuffers, ParallelCopyTakesAnyLength) {
  for (int n_threads : {1, 2, 3}) {
    Context ctx;
    ctx.UpdateAllowUnknown(Args{{"nthread", std::to_string(n_threads)}});
    for (std::size_t size : {0, 1, 16383, 16384, 16385, 100003}) {
      HostDeviceVector<float> from(size), to(size);
      std::iota(from.HostVector().begin(), from.HostVector().end(), 1.0f);
      common::ParallelCopy(&ctx, from, &to);
      EXPECT_EQ(to.ConstHostVector(), from.ConstHostVector());
    }
  }
}
}  // namespace xgboost
