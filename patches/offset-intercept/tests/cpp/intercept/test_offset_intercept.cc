/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>    // for exp, log
#include <numeric>  // for accumulate

#include "../common/test_backends.h"  // for BackendTest
#include "../learner_helpers.h"
#include "xgboost/gradient.h"  // for GradientContainer
#include "xgboost/json.h"      // for Json

namespace xgboost::learner_test {
class OffsetIntercept : public BackendTest {
 protected:
  /** @brief With no learning rate, a model is its intercept. */
  Args Still(char const* objective) const {
    return {{"objective", objective}, {"eta", "0"}, {"device", ctx_.DeviceName()}};
  }
  static double Total(std::shared_ptr<DMatrix> const& matrix) {
    auto const& labels = matrix->Info().labels.Data()->ConstHostVector();
    return std::accumulate(labels.cbegin(), labels.cend(), 0.0);
  }
};
XGBOOST_TEST_ON_ALL_BACKENDS(OffsetIntercept);

TEST_P(OffsetIntercept, PoissonStartsFromTheTotalOverTheExposure) {
  auto matrix = MakeMatrix();
  Set(matrix, "base_margin", Column([](auto i) { return std::log(i % 2 == 0 ? 100.0 : 300.0); }));
  auto learner = Train(Still("count:poisson"), matrix, 2);
  auto rate = Total(matrix) / (200.0 * kRows);
  EXPECT_NEAR(Margins(learner.get(), matrix)[1], std::log(300 * rate), 1e-5);
  EXPECT_NEAR(Margins(learner.get(), MakeMatrix())[1], std::log(rate), 1e-5);

  EXPECT_NO_THROW(learner->EvalOneIter(2, {matrix}, {"train"}));
  EXPECT_THROW(learner->EvalOneIter(2, {MakeMatrix()}, {"valid"}), dmlc::Error);
}

TEST_P(OffsetIntercept, TheCachedMarginsAreThoseOfTheSavedTrees) {
  auto with_offset = [] {
    auto matrix = MakeMatrix();
    Set(matrix, "base_margin", Column([](auto i) { return -5.0 + i % 3; }));
    return matrix;
  };
  auto matrix = with_offset();
  auto learner = Train({{"objective", "reg:tweedie"}, {"device", ctx_.DeviceName()}}, matrix, 3);
  EXPECT_EQ(Margins(learner.get(), matrix), Margins(learner.get(), with_offset()));
}

TEST(FoldedIntercept, DoesNotOutliveItsBooster) {
  auto matrix = MakeMatrix();
  Set(matrix, "base_margin", Column([](auto) { return -5; }));
  auto learner = Train({{"objective", "count:poisson"}}, matrix, 1);
  auto is_saved = [&] {
    Json model{Object{}};
    learner->SaveModel(&model);
    return get<Object const>(model["learner"]["attributes"]).count("folded_intercept") != 0;
  };
  EXPECT_TRUE(is_saved());
  learner->Configure({{"booster", "gblinear"}});
  learner->Configure({{"booster", "gbtree"}});
  GradientContainer gradient;
  gradient.gpair = linalg::Constant(learner->Ctx(), GradientPair{1, 1}, kRows, 1);
  learner->BoostOneIter(0, matrix, &gradient);
  EXPECT_FALSE(is_saved());
}

TEST_P(OffsetIntercept, TheFloorDoesNotBiasIt) {
  auto matrix = MakeMatrix(1e-10f);
  for (auto objective : {"count:poisson", "reg:tweedie", "reg:gamma"}) {
    EXPECT_NEAR(Margins(Train(Still(objective), matrix, 1).get(), matrix)[0],
                std::log(Total(matrix) / kRows), 1e-5)
        << objective;
  }
}
}  // namespace xgboost::learner_test
