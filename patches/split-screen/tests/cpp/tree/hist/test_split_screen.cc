/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <algorithm>  // for min
#include <random>     // for mt19937
#include <vector>     // for vector

#include "../../../../src/tree/hist/split_screen.h"  // for SplitScreen
#include "../../common/test_simd.h"                  // for BackendTest

namespace xgboost::tree {
/** @brief One node of 300 rows. Its features have 1 to 90 bins, and every third misses some rows.
 */
class SplitScreenTest : public BackendTest {
 protected:
  static constexpr bst_feature_t kFeatures = 90;

  SplitScreenTest() {
    std::mt19937 random;
    std::vector<GradientPairPrecise> rows(300);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      // The missing rows stand out, but no split of one category can have them alone.
      rows[i] = {random() % 4096 / 1024.0 - (i < 40 ? 4 : 2), random() % 1024 / 1024.0};
      parent_ += rows[i];
    }
    for (bst_feature_t feature = 0; feature < kFeatures; ++feature) {
      auto first = bins_.size();
      bins_.resize(first + feature + 1);
      cuts_.cut_ptrs_.HostVector()[feature + 1] = bins_.size();
      for (std::size_t i = feature % 3 == 0 ? 40 : 0; i < rows.size(); ++i) {
        bins_[first + random() % (feature + 1)] += rows[i];
      }
      features_.push_back(feature);
      types_.push_back(feature % 7 == 0 || feature < 10 ? FeatureType::kCategorical
                                                        : FeatureType::kNumerical);
    }
    param_.UpdateAllowUnknown(Args{{"min_child_weight", "5"}, {"max_cat_to_onehot", "40"}});
  }

  static double Score(GradientPairPrecise sum) {
    return sum.GetGrad() * sum.GetGrad() / (sum.GetHess() + 1);
  }

  SplitScreen Screen(std::size_t n_targets = 1) const {
    std::vector<common::ConstGHistRow> histograms(n_targets, bins_);
    return {param_, cuts_, types_, features_, histograms, parent_, Score(parent_)};
  }

  common::ConstGHistRow Bins(bst_feature_t feature) const {
    return common::ConstGHistRow{bins_}.subspan(cuts_.Ptrs()[feature], feature + 1);
  }

  /** @brief One child of the feature's best split, and its score. */
  std::pair<GradientPairPrecise, double> Best(bst_feature_t feature) const {
    auto missing = parent_;
    for (auto bin : this->Bins(feature)) {
      missing -= bin;
    }
    std::pair<GradientPairPrecise, double> best{{}, 0.0};
    GradientPairPrecise sum;
    for (auto bin : this->Bins(feature)) {
      sum = types_[feature] == FeatureType::kCategorical ? bin : sum + bin;
      for (auto child : {sum, sum + missing}) {
        auto other = parent_ - child;
        auto score = Score(child) + Score(other);
        if (std::min(child.GetHess(), other.GetHess()) >= param_.min_child_weight &&
            score > best.second) {
          best = {child, score};
        }
      }
    }
    return best;
  }

  TrainParam param_;
  common::HistogramCuts cuts_{kFeatures};
  std::vector<FeatureType> types_;
  std::vector<bst_feature_t> features_;
  std::vector<GradientPairPrecise> bins_;
  GradientPairPrecise parent_;
};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(SplitScreenTest);

TEST_P(SplitScreenTest, FindsEachFeaturesHighestScore) {
  auto screen = Screen();
  ASSERT_EQ(screen.Candidates().size(), kFeatures);
  for (auto [feature, may_be_missing, highest] : screen.Candidates()) {
    if (feature % 7 == 0 && feature >= 40) {  // Sets of categories are not screened.
      EXPECT_TRUE(std::isinf(highest) && may_be_missing);
      continue;
    }
    EXPECT_NEAR(highest, Best(feature).second, 1e-12 * highest) << feature;
    EXPECT_LE(highest, screen.Candidates().front().highest);
    EXPECT_EQ(may_be_missing, feature % 3 == 0);
  }
}

TEST_P(SplitScreenTest, KeepsTheBestSplitUnderAnyConstraint) {
  for (Args args : {Args{}, Args{{"alpha", "2"}}, Args{{"max_delta_step", "0.1"}}}) {
    param_.UpdateAllowUnknown(args);
    auto screen = Screen();
    for (auto const& candidate : screen.Candidates()) {
      auto [child, score] = Best(candidate.feature);
      // An equal gain may still win the tie.
      if (float gain = score - Score(parent_); gain > 0) {
        EXPECT_FALSE(screen.Rejects(candidate, gain));
        EXPECT_FALSE(screen.Filter(candidate, gain).Rejects(child));
      }
    }
  }
}

TEST_P(SplitScreenTest, RejectsWhatScoresLess) {
  auto screen = Screen();
  float gain = screen.Candidates().front().highest - Score(parent_);
  for (auto const& candidate : common::Span{screen.Candidates()}.subspan(1)) {
    EXPECT_EQ(screen.Rejects(candidate, gain), std::isfinite(candidate.highest));
  }
}

TEST_P(SplitScreenTest, SkipsToTheBestBinFromEitherEnd) {
  param_.min_child_weight = 1e-6f;  // The filter leaves that test to the evaluator.
  auto screen = Screen();
  for (auto const& candidate : screen.Candidates()) {
    auto feature = candidate.feature;
    if (!candidate.may_be_missing && types_[feature] == FeatureType::kNumerical) {
      auto filter = screen.Filter(candidate, -1e3f);
      auto bins = Bins(feature);
      GradientPairPrecise before, after;
      auto n_before = filter.Skip<+1>(bins, &before);
      auto n_after = filter.Skip<-1>(bins, &after);
      EXPECT_EQ(before + bins[n_before], Best(feature).first);
      EXPECT_EQ(after + bins[feature - n_after], parent_ - Best(feature).first);
    }
  }
}

TEST_P(SplitScreenTest, LeavesSeveralTargetsAlone) {
  auto screen = Screen(2);
  for (auto const& candidate : screen.Candidates()) {
    EXPECT_FALSE(screen.Rejects(candidate, 1e30f));
    EXPECT_FALSE(screen.Filter(candidate, 1e30f).Rejects(bins_.front()));
  }
}
}  // namespace xgboost::tree
