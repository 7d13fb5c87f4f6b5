/**
 * Copyright 2027, XGBoost Contributors
 * \file split_screen.h
 * \brief Spares the evaluator the splits that cannot win.
 *
 * A vector pass finds each feature's highest unconstrained score. The evaluator then takes the most
 * promising feature first, and skips every feature, and every split, that scores less than one it
 * has or is sure to find. What is left goes through its own code, so it chooses as it would have.
 */
#ifndef XGBOOST_TREE_HIST_SPLIT_SCREEN_H_
#define XGBOOST_TREE_HIST_SPLIT_SCREEN_H_

#include <cmath>   // for abs
#include <vector>  // for vector

#include "../../common/hist_util.h"  // for ConstGHistRow, HistogramCuts
#include "../param.h"                // for TrainParam
#include "split_screen_simd.h"       // for SplitScore
#include "xgboost/data.h"            // for FeatureType

namespace xgboost::tree {
/** @brief Lets through the splits of one feature that may be the best. By default, all. */
class SplitFilter {
 public:
  SplitFilter() = default;
  SplitFilter(SplitScore score, double floor) : score_{score}, floor_{floor} {}

  /** @param child The sums of either child. */
  [[nodiscard]] bool Rejects(GradientPairPrecise const& child) const {
    auto [numerator, denominator] = score_(child.GetGrad(), child.GetHess());
    return floor_ > 0 && numerator < floor_ * denominator;
  }

  /** @brief Add bins to `child` from one end, for as long as it is rejected. Return how many. */
  template <int kStep>
  [[nodiscard]] bst_bin_t Skip(common::ConstGHistRow bins, GradientPairPrecise* child) const {
    auto sum = *child;
    std::size_t n_skipped = 0;
    for (; n_skipped < bins.size(); ++n_skipped) {
      auto next = sum + bins.data()[kStep > 0 ? n_skipped : bins.size() - 1 - n_skipped];
      if (!this->Rejects(next)) {
        break;
      }
      sum = next;
    }
    *child = sum;
    return static_cast<bst_bin_t>(n_skipped);
  }

 private:
  SplitScore score_{};
  double floor_{0.0};
};

/** @brief For one node and one target, and some of the features. */
class SplitScreen {
 public:
  /** @brief With more targets, it screens nothing out. */
  SplitScreen(TrainParam const& param, common::HistogramCuts const& cuts,
              common::Span<FeatureType const> types, common::Span<bst_feature_t const> features,
              common::Span<common::ConstGHistRow> histograms, GradientPairPrecise parent,
              double parent_gain);

  struct Candidate {
    bst_feature_t feature;
    /** @brief False if its bins add up to the node, so that a second scan can find nothing. */
    bool may_be_missing;
    /** @brief Infinite if it is unknown. */
    double highest;
  };
  /** @brief In the order to evaluate them. */
  [[nodiscard]] std::vector<Candidate> const& Candidates() const { return candidates_; }

  /** @param loss_chg Of the best split so far. */
  [[nodiscard]] bool Rejects(Candidate const& candidate, float loss_chg) const {
    return candidate.highest < this->JustBelow(parent_gain_ + loss_chg);
  }
  [[nodiscard]] SplitFilter Filter(Candidate const& candidate, float loss_chg) const;

 private:
  /** @brief Allows for ties, as gains are compared in single precision, and for rounding. */
  [[nodiscard]] double JustBelow(double score) const {
    return score - 1e-6 * std::abs(score - parent_gain_) - 1e-9 * std::abs(score);
  }

  SplitScore score_;
  double parent_gain_;
  bool screens_;
  /** @brief Whether a split's gain is its score, and not just bounded by it. */
  bool unconstrained_;
  std::vector<Candidate> candidates_;
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_SPLIT_SCREEN_H_
