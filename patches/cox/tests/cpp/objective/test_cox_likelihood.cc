/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <algorithm>  // for max
#include <cmath>      // for exp, log
#include <memory>     // for unique_ptr
#include <random>     // for mt19937
#include <vector>     // for vector

#include "../../../src/objective/cox_likelihood.h"
#include "xgboost/objective.h"  // for ObjFunction

namespace xgboost::obj {
class CoxLikelihoodTest : public ::testing::Test {
 protected:
  using Floats = std::vector<float>;

  void Set(char const* field, Floats const& values) {
    info_.num_row_ = values.size();
    info_.SetInfo(ctx_, field, linalg::Make1dInterface(values.data(), values.size()));
  }

  std::vector<GradientPair> Gradient(Floats const& margins) {
    std::unique_ptr<ObjFunction> objective{ObjFunction::Create("survival:cox", &ctx_)};
    linalg::Matrix<GradientPair> gpair;
    objective->GetGradient(HostDeviceVector<float>{margins}, info_, 0, &gpair);
    return gpair.Data()->ConstHostVector();
  }

  /** @brief Compare with the definition, taken one event at a time. */
  void ExpectDefinition(Floats const& margins) {
    auto const& labels = info_.labels.Data()->ConstHostVector();
    auto n = labels.size();
    long double loss = 0;
    std::vector<long double> grad(n), hess(n);
    for (std::size_t i = 0; i < n; ++i) {
      auto weight = labels[i] > 0 ? info_.GetWeight(i) : 0;
      auto hazard = [&](std::size_t j) {
        auto at_risk = std::abs(labels[j]) >= labels[i];
        return at_risk * info_.GetWeight(j) *
               std::exp(static_cast<long double>(margins[j]) - margins[i]);
      };
      long double sum = 0;
      for (std::size_t j = 0; j < n && weight != 0; ++j) {
        sum += hazard(j);
      }
      for (std::size_t j = 0; j < n && weight != 0; ++j) {
        auto share = hazard(j) / sum;
        grad[j] += weight * (share - (i == j));
        hess[j] += weight * share * (1 - share / std::max(info_.GetWeight(j), 1.0f));
      }
      loss += weight == 0 ? 0 : weight * std::log(sum);
    }
    EXPECT_NEAR((CoxLikelihood{&ctx_, info_, {margins.cbegin(), margins.cend()}}.Loss()), loss,
                1e-12 * std::abs(loss));
    auto pairs = Gradient(margins);
    for (std::size_t i = 0; i < n; ++i) {
      EXPECT_NEAR(pairs[i].GetGrad(), grad[i], 1e-6 * (1 + std::abs(grad[i]))) << i;
      EXPECT_NEAR(pairs[i].GetHess(), hess[i], 1e-6 * (1 + hess[i])) << i;
    }
  }

  Context ctx_;
  MetaInfo info_;
};

TEST_F(CoxLikelihoodTest, MatchesTheDefinitionWithTiesWeightsAndWideMargins) {
  std::mt19937 rng{0};
  for (float spread : {1.0f, 20.0f, 300.0f}) {
    Floats labels, weights, margins;
    for (int i = 0; i < 200; ++i) {
      auto time = static_cast<float>(rng() % 40);
      labels.push_back(rng() % 3 == 0 ? -time : time);
      weights.push_back(rng() % 4 * 0.7f);
      // As in a fitted model, the early rows have the large hazards.
      margins.push_back(spread * (static_cast<float>(rng() % 100) / 500 - time / 20));
    }
    Set("label", labels);
    Set("weight", weights);
    ExpectDefinition(margins);
  }
}

TEST_F(CoxLikelihoodTest, AWeightOfTwoIsARepeatedRow) {
  Set("label", {1, 2, 2, -3, 4});
  auto repeated = Gradient({0.5, -1, -1, 2, 0});
  Set("label", {1, 2, -3, 4});
  Set("weight", {1, 2, 1, 1});
  auto weighted = Gradient({0.5, -1, 2, 0});
  EXPECT_FLOAT_EQ(weighted[0].GetGrad(), repeated[0].GetGrad());
  EXPECT_FLOAT_EQ(weighted[1].GetGrad(), 2 * repeated[1].GetGrad());
  EXPECT_FLOAT_EQ(weighted[1].GetHess(), 2 * repeated[1].GetHess());
  EXPECT_FLOAT_EQ(weighted[2].GetGrad(), repeated[3].GetGrad());
}

TEST_F(CoxLikelihoodTest, NewLabelsAreSortedAgain) {
  Set("label", {1, 2, 3});
  Gradient({0, 1, 2});
  Set("label", {3, 1, 2});
  ExpectDefinition({0, 1, 2});
}

TEST_F(CoxLikelihoodTest, WithoutEventsThereIsNoLoss) {
  Set("label", {-1, -2, 0});
  EXPECT_EQ((CoxLikelihood{&ctx_, info_, {1, 2, 3}}.MeanLoss()), 0);
  EXPECT_EQ(Gradient({1, 2, 3}), std::vector<GradientPair>(3));
}
}  // namespace xgboost::obj
