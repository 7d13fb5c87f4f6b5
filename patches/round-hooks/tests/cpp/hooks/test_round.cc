/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <functional>  // for function
#include <string>      // for string
#include <vector>      // for vector

#include "../../../src/hooks/new_trees.h"
#include "../../../src/hooks/round.h"
#include "../learner_helpers.h"

namespace xgboost::learner_test {
namespace {
/** @brief Notes each call, and lets a test act on the trees. */
struct Spy : hooks::RoundHook {
  using RoundHook::RoundHook;

  hooks::Commit Configure(Args const& args, std::set<std::string>*) override {
    return [this, args] { configured = args; };
  }
  void CheckRound(hooks::Round const&) const override { calls += "check "; }
  void BeforeGradient(hooks::Round* round) override {
    calls += "before ";
    round->edits_trees = edit != nullptr;
  }
  void AfterGradient(hooks::Round*) override { calls += "gradient "; }
  void BeforeTrees(hooks::Round const&, hooks::TreeGroup const& group) override {
    calls += "group ";
    group.param->max_depth = max_depth;
  }
  void AfterTrees(hooks::Round const&, hooks::NewTrees* trees) override {
    calls += "trees ";
    edit(trees);
  }
  void AfterRound(hooks::Round const&) override { calls += "end"; }

  mutable std::string calls;
  Args configured;
  int max_depth{2};
  std::function<void(hooks::NewTrees*)> edit;
};

class RoundTest : public ::testing::Test {
 protected:
  void SetUp() override {
    objective_->Configure({});
    booster_->Configure({});
  }
  void Update() {
    hooks::Round round{&ctx_, &hooks_, objective_.get(), booster_.get(), &model_, matrix_, 0};
    HostDeviceVector<float> margins{this->Predict(matrix_)};
    GradientContainer gradient;
    round.GetGradient(margins, &gradient);
    round.Boost();
  }
  std::vector<float> Predict(std::shared_ptr<DMatrix> const& matrix) {
    HostDeviceVector<float> margins;
    booster_->PredictBatch(matrix, &margins, false, 0, 0);
    return margins.ConstHostVector();
  }

  Context ctx_;
  LearnerModelState model_{&ctx_,
                           1,
                           0,
                           1,
                           true,
                           {0.0f},
                           linalg::Zeros<float>(&ctx_, 1),
                           ObjInfo::kRegression,
                           MultiStrategy::kOneOutputPerTree};
  std::unique_ptr<ObjFunction> objective_{ObjFunction::Create("reg:squarederror", &ctx_)};
  std::unique_ptr<GradientBooster> booster_{GradientBooster::Create("gbtree", &ctx_, &model_)};
  std::shared_ptr<DMatrix> matrix_{MakeMatrix()};
  hooks::RoundHooks hooks_;
  Spy spy_{&hooks_};
};
}  // namespace

TEST_F(RoundTest, CallsItsHooksInOrder) {
  this->Update();
  EXPECT_EQ(std::exchange(spy_.calls, ""), "check before gradient group end");
  spy_.edit = [](auto*) {};
  this->Update();
  EXPECT_EQ(spy_.calls, "check before gradient group trees end");
}

TEST_F(RoundTest, AHookChangesTheTreeParametersForOneGroupOnly) {
  spy_.max_depth = 1;
  this->Update();
  auto margins = this->Predict(matrix_);
  EXPECT_EQ(std::set<float>(margins.cbegin(), margins.cend()).size(), 2);
  EXPECT_EQ(booster_->Traits().tree_param->max_depth, 6);
}

TEST_F(RoundTest, EditedLeavesReachBothTheModelAndTheCache) {
  std::vector<float> grown;
  spy_.edit = [&](hooks::NewTrees* trees) {
    grown = trees->After().ConstHostVector();
    trees->Scale({0.5});
  };
  this->Update();
  auto cached = this->Predict(matrix_);
  EXPECT_EQ(cached, this->Predict(MakeMatrix()));
  EXPECT_EQ(cached, Column([&](auto i) { return grown[i] / 2; }));
  EXPECT_GT(cached[0], 0);
}

TEST_F(RoundTest, AHookThatThrowsLeavesTheModelAsItWas) {
  this->Update();
  auto before = this->Predict(matrix_);
  spy_.edit = [](hooks::NewTrees* trees) {
    trees->After();
    LOG(FATAL) << "Refused.";
  };
  EXPECT_THROW(this->Update(), dmlc::Error);
  EXPECT_EQ(booster_->BoostedRounds(), 1);
  EXPECT_EQ(this->Predict(matrix_), before);
}

TEST_F(RoundTest, ParametersCountAsGivenOnlyOnceTheyAreCommitted) {
  std::set<std::string> used;
  auto commit = hooks_.Configure({{"lambda", "1"}}, &used);
  EXPECT_FALSE(hooks_.Given().Has("lambda"));
  EXPECT_TRUE(spy_.configured.empty());
  commit();
  EXPECT_TRUE(hooks_.Given().Has("lambda"));
  EXPECT_EQ(spy_.configured.size(), 1);
}
}  // namespace xgboost::learner_test
