/**
 * Copyright 2027, steadyboost contributors
 * \file test_new_objective.cc
 * \brief A new objective, defined in this one file, gets every feature by declaring its traits.
 *
 * It is the inverse Gaussian model with a log link. For the margin f and the label y, the loss is
 * y * exp(-2 f) / 2 - exp(-f).
 */
#include <gtest/gtest.h>

#include <cmath>   // for exp, log
#include <vector>  // for vector

#include "src/objective/init_estimation.h"  // for FitInterceptGlmLike
#include "src/objective/row_loss.h"         // for MakeRowLoss
#include "src/objective/traits.h"           // for ObjTraits
#include "tests/cpp/learner_helpers.h"      // for MakeMatrix, Train

namespace xgboost::obj {
namespace {
struct InverseGaussianLoss : PerElement {
  double operator()(double margin, double label, std::size_t) const {
    return label * std::exp(-2 * margin) / 2 - std::exp(-margin);
  }
};

/** @brief The summed gradient is zero where exp(c) = sum(y exp(-2 o)) / sum(exp(-o)). */
std::vector<float> InterceptAtOffset(MetaInfo const& info, bst_target_t) {
  double above = 0, below = 0;
  for (std::size_t i = 0; i < info.num_row_; ++i) {
    auto inverse = std::exp(-info.base_margin_.HostView()(i, 0));
    above += info.labels.HostView()(i, 0) * inverse * inverse;
    below += inverse;
  }
  return {static_cast<float>(std::log(above / below))};
}

/** @tparam kDeclares Without its traits, it shows that the tests below depend on them. */
template <bool kDeclares>
class InverseGaussian : public FitInterceptGlmLike {
 public:
  [[nodiscard]] ObjTraits Traits() const override {
    LossShape shape;
    shape.convex = false;
    ObjTraits traits{MakeRowLoss(InverseGaussianLoss{}, shape), Link::kLogMean, Unit::kDispersion,
                     InterceptAtOffset};
    return kDeclares ? traits : ObjTraits{};
  }

  // All that follows is what any objective of XGBoost has.
  void GetGradient(HostDeviceVector<float> const& margins, MetaInfo const& info, std::int32_t,
                   linalg::Matrix<GradientPair>* out) override {
    for (std::size_t i = 0; i < info.num_row_; ++i) {
      auto inverse = std::exp(-margins.ConstHostVector()[i]);
      out->HostView()(i, 0) = {inverse * (1 - info.labels.HostView()(i, 0) * inverse), inverse};
    }
  }
  void ProbToMargin(linalg::Vector<float>* base_score) const override {
    base_score->HostView()(0) = std::log(base_score->HostView()(0));
  }
  std::set<std::string> Configure(Args const&) override { return {}; }
  [[nodiscard]] ObjInfo Task() const override { return ObjInfo::kRegression; }
  [[nodiscard]] char const* DefaultEvalMetric() const override { return "rmse"; }
  void SaveConfig(Json* out) const override {
    (*out)["name"] = String{kDeclares ? "test:declared" : "test:undeclared"};
  }
  void LoadConfig(Json const&) override {}
};

XGBOOST_REGISTER_OBJECTIVE(Declared, "test:declared").set_body([] {
  return new InverseGaussian<true>;
});
XGBOOST_REGISTER_OBJECTIVE(Undeclared, "test:undeclared").set_body([] {
  return new InverseGaussian<false>;
});
}  // namespace

using namespace learner_test;  // NOLINT

TEST(NewObjective, GetsTheGuard) {
  auto count_rises = [matrix = MakeMatrix()](char const* objective) {
    auto learner = Train({{"objective", objective}, {"eta", "6"}, {"lambda", "0"}}, matrix, 1);
    auto loss = [&] {
      auto margins = Margins(learner.get(), matrix);
      double sum = 0;
      for (std::size_t i = 0; i < kRows; ++i) {
        sum += InverseGaussianLoss{}(margins[i], matrix->Info().labels.HostView()(i, 0), 0);
      }
      return sum;
    };
    int rises = 0;
    for (int round = 1; round < 8; ++round) {
      auto before = loss();
      learner->UpdateOneIter(round, matrix);
      rises += !(loss() <= before + 1e-9);
    }
    return rises;
  };
  EXPECT_EQ(count_rises("test:declared"), 0);
  EXPECT_GT(count_rises("test:undeclared"), 0);
}

TEST(NewObjective, GetsCredibility) {
  auto effect = [](char const* objective, float unit) {
    auto matrix = MakeMatrix(unit);
    auto margins = Margins(Train({{"objective", objective}}, matrix, 20).get(), matrix);
    return margins[3] - margins[0];
  };
  EXPECT_GT(effect("test:declared", 1), 1);
  EXPECT_NEAR(effect("test:declared", 1e4), effect("test:declared", 1), 1e-4);
  EXPECT_EQ(effect("test:undeclared", 1e4), 0);  // The fixed penalties forbid every split.
}

TEST(NewObjective, GetsTheInterceptOfItsOffset) {
  auto matrix = MakeMatrix();
  Set(matrix, "label", Column([](auto) { return 2; }));
  Set(matrix, "base_margin", Column([](auto) { return -3; }));
  auto start = [&](char const* objective) {
    return Margins(Train({{"objective", objective}, {"eta", "0"}}, matrix, 1).get(), matrix)[0];
  };
  EXPECT_NEAR(start("test:declared"), std::log(2), 1e-5);
  EXPECT_EQ(start("test:undeclared"), -3);
}
}  // namespace xgboost::obj
