/**
 * Copyright 2027, XGBoost Contributors
 * \file test_tables.h
 * \brief Tables of awkward values, on which a fast path is compared with the general one.
 */
#ifndef XGBOOST_TESTS_CPP_COMMON_TEST_TABLES_H_
#define XGBOOST_TESTS_CPP_COMMON_TEST_TABLES_H_

#include <cstddef>  // for size_t
#include <limits>   // for numeric_limits
#include <memory>   // for shared_ptr
#include <random>   // for mt19937
#include <vector>   // for vector

#include "../../../src/data/adapter.h"  // for DenseAdapter
#include "../../../src/gbm/gbtree.h"    // for GBTree
#include "xgboost/learner.h"            // for LearnerModelState

namespace xgboost::table_test {
struct Table {
  std::size_t n_rows;
  /** @brief How many values each feature takes. Those of a negative count are categories. */
  std::vector<int> levels;
  /** @brief The share of missing values. */
  double missing{0.0};
  unsigned seed{0};

  [[nodiscard]] std::shared_ptr<DMatrix> Matrix() const {
    constexpr auto kNaN = std::numeric_limits<float>::quiet_NaN();
    std::mt19937 random{seed};
    std::vector<float> values;
    for (std::size_t row = 0; row < n_rows; ++row) {
      for (auto n : levels) {
        auto value = n < 0 ? random() % -n : random() % n / 4.0f - 3;
        values.push_back(random() < missing * random.max() ? kNaN : value);
      }
    }
    data::DenseAdapter adapter{values.data(), n_rows, levels.size()};
    std::shared_ptr<DMatrix> matrix{DMatrix::Create(&adapter, kNaN, 1)};
    std::vector<char const*> types;
    for (auto n : levels) {
      types.push_back(n < 0 ? "c" : "q");
    }
    matrix->Info().SetFeatureInfo("feature_type", types.data(), types.size());
    return matrix;
  }
};

/** @brief A booster that grows its trees on noise. Sums of that noise are exact in any order. */
class Forest {
 public:
  Forest(Context const* ctx, std::shared_ptr<DMatrix> train, Args const& args,
         bst_target_t n_outputs = 1)
      : train_{train},
        n_outputs_{n_outputs},
        state_{ctx,
               static_cast<bst_feature_t>(train->Info().num_col_),
               0,
               n_outputs,
               false,
               std::vector<float>(n_outputs, 0.0f),
               linalg::Constant(ctx, 0.0f, n_outputs),
               ObjInfo::kRegression,
               MultiStrategy::kOneOutputPerTree},
        booster_{&state_, ctx} {
    booster_.Configure(args);
  }

  Forest& Grow(int n_rounds) {
    for (int round = 0; round < n_rounds; ++round) {
      GradientContainer gradient;
      gradient.gpair.Reshape(train_->Info().num_row_, n_outputs_);
      for (auto& pair : gradient.gpair.Data()->HostVector()) {
        pair = {random_() % 4096 / 1024.0f - 2, 1.0f};
      }
      this->Predict(train_);  // With the cache up to date, the new leaves come from the positions.
      booster_.DoBoost(train_, &gradient, nullptr);
    }
    return *this;
  }

  std::vector<float> Predict(std::shared_ptr<DMatrix> const& matrix) {
    HostDeviceVector<float> predictions;
    booster_.PredictBatch(matrix, &predictions, false, 0, 0);
    return predictions.ConstHostVector();
  }

  [[nodiscard]] gbm::GBTreeModel const& Model() const { return booster_.model_; }

 private:
  struct Booster : gbm::GBTree {
    using GBTree::GBTree;
    using GBTree::model_;
  };

  std::mt19937 random_;
  std::shared_ptr<DMatrix> train_;
  bst_target_t n_outputs_;
  LearnerModelState state_;
  Booster booster_;
};
}  // namespace xgboost::table_test

#endif  // XGBOOST_TESTS_CPP_COMMON_TEST_TABLES_H_
