/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>    // for sin
#include <cstddef>  // for size_t
#include <limits>   // for numeric_limits
#include <memory>   // for shared_ptr, unique_ptr
#include <vector>   // for vector

#include "../../../src/data/adapter.h"  // for DenseAdapter
#include "../../../src/gbm/gbtree.h"    // for GBTree
#include "xgboost/learner.h"            // for LearnerModelState

namespace xgboost::gbm {
namespace {
using Floats = std::vector<float>;
constexpr std::size_t kRows = 64;

Floats Wave(std::size_t size, float frequency) {
  Floats values(size);
  for (std::size_t i = 0; i < size; ++i) {
    values[i] = std::sin(frequency * i);
  }
  return values;
}
}  // namespace

/** @brief The parameter is the number of targets. */
class PredictionCache : public ::testing::TestWithParam<bst_target_t> {
 protected:
  void SetUp() override {
    booster_.Configure({{"max_depth", "3"}});
    SetMargin(train_, Wave(kRows * GetParam(), 0.3f));
  }

  static std::shared_ptr<DMatrix> MakeMatrix() {
    auto features = Wave(kRows * 2, 1.7f);
    data::DenseAdapter adapter{features.data(), kRows, 2};
    return std::shared_ptr<DMatrix>{
        DMatrix::Create(&adapter, std::numeric_limits<float>::quiet_NaN(), 1)};
  }

  static void SetMargin(std::shared_ptr<DMatrix> const& matrix, Floats const& margin) {
    matrix->SetInfo("base_margin", linalg::Make1dInterface(margin.data(), margin.size()));
  }

  linalg::Vector<float> Intercept(float value) {
    return linalg::Constant(&ctx_, value, GetParam());
  }

  /** @brief Add rounds from made-up gradients, without predicting. */
  void Boost(int n_rounds) {
    for (int round = 0; round < n_rounds; ++round) {
      GradientContainer gradient;
      gradient.gpair.Reshape(kRows, GetParam());
      auto values = Wave(gradient.gpair.Size(), ++n_boosted_);
      for (std::size_t i = 0; i < values.size(); ++i) {
        gradient.gpair.Data()->HostVector()[i] = {values[i], 1.0f};
      }
      booster_.DoBoost(train_, &gradient, nullptr);
    }
  }

  Floats Predict(std::shared_ptr<DMatrix> const& matrix, bst_layer_t begin = 0,
                 bst_layer_t end = 0) {
    HostDeviceVector<float> predictions;
    booster_.PredictBatch(matrix, &predictions, false, begin, end);
    return predictions.ConstHostVector();
  }

  /** @brief Compare with a copy of the matrix, for which nothing is cached. */
  void ExpectFresh(std::shared_ptr<DMatrix> const& matrix) {
    auto copy = MakeMatrix();
    SetMargin(copy, matrix->Info().base_margin_.Data()->ConstHostVector());
    EXPECT_EQ(Predict(matrix), Predict(copy));
  }

  std::uint32_t CachedRounds(std::shared_ptr<DMatrix> const& matrix) const {
    return booster_.PredictionCache(matrix.get()).version;
  }

  Context ctx_;
  LearnerModelState state_{&ctx_,
                           2,
                           0,
                           GetParam(),
                           false,
                           Floats(GetParam(), 0.5f),
                           Intercept(0.5f),
                           ObjInfo::kRegression,
                           MultiStrategy::kOneOutputPerTree};
  GBTree booster_{&state_, &ctx_};
  std::shared_ptr<DMatrix> train_{MakeMatrix()};
  std::shared_ptr<DMatrix> valid_{MakeMatrix()};
  int n_boosted_{0};
};
INSTANTIATE_TEST_SUITE_P(Targets, PredictionCache, ::testing::Values(1, 3));

TEST_P(PredictionCache, KeepsUpWithTrainingUnderABaseMargin) {
  SetMargin(valid_, Wave(kRows * GetParam(), 0.7f));
  for (std::uint32_t round = 1; round <= 4; ++round) {
    Boost(1);
    EXPECT_EQ(CachedRounds(train_), round);
    ExpectFresh(train_);
    ExpectFresh(valid_);
    EXPECT_EQ(CachedRounds(train_), round);
    EXPECT_EQ(CachedRounds(valid_), round);
  }
}

TEST_P(PredictionCache, FollowsAMarginThatIsAddedReplacedOrRemoved) {
  Boost(2);
  ExpectFresh(valid_);
  for (auto const& margin : {Wave(kRows * GetParam(), 1), Wave(kRows * GetParam(), 2), Floats{}}) {
    SetMargin(valid_, margin);
    ExpectFresh(valid_);
    SetMargin(train_, margin);
    Boost(1);
    ExpectFresh(train_);
  }
}

TEST_P(PredictionCache, FollowsAMarginSetBeforeTheFirstTree) {
  Predict(train_);
  SetMargin(train_, Wave(kRows * GetParam(), 2));
  Boost(1);
  ExpectFresh(train_);
}

TEST_P(PredictionCache, FollowsTheIntercept) {
  Boost(2);
  Predict(valid_);
  state_.SetBaseScore(&ctx_, Floats(GetParam(), 3.0f), Intercept(3.0f));
  ExpectFresh(valid_);
}

TEST_P(PredictionCache, IsNotExtendedPastRoundsThatItLacks) {
  Boost(3);
  for (bst_layer_t begin : {0, 1}) {
    Predict(train_, begin, 2);
    Boost(1);
    ExpectFresh(train_);
  }
}

TEST_P(PredictionCache, IsDroppedWhenTreesAreRewritten) {
  Boost(2);
  auto before = Predict(valid_);
  booster_.Configure({{"process_type", "update"}, {"updater", "refresh"}});
  Boost(2);
  EXPECT_NE(Predict(valid_), before);
  ExpectFresh(valid_);
  ExpectFresh(train_);
}
}  // namespace xgboost::gbm
