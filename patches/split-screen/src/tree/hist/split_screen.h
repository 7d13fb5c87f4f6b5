/**
 * Copyright 2027, XGBoost Contributors
 * \file split_screen.h
 * \brief Spares the evaluator the splits that cannot win.
 *
 * A split's score is the sum of G^2 / (H + lambda) over its children. A vector pass finds each
 * feature's highest score. The evaluator then takes the most promising feature first, and skips
 * every feature and split whose score is below that of a split it has found or is sure to find. The
 * rest go through its usual code, so it chooses the same split as without the screen.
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
/**
 * @brief Rejects the splits of one feature that score below a floor, and so cannot be the best.
 *
 * A filter from the default constructor rejects nothing.
 */
class SplitFilter {
 public:
  SplitFilter() = default;
  SplitFilter(SplitScore score, double floor) : score_{score}, floor_{floor} {}

  /** @brief Whether the split scores below the floor. `child` has the sums of either child. */
  [[nodiscard]] bool Rejects(GradientPairPrecise const& child) const {
    auto [numerator, denominator] = score_(child.GetGrad(), child.GetHess());
    return floor_ > 0 && numerator < floor_ * denominator;
  }

  /**
   * @brief Add bins to `child` for as long as the resulting split is rejected, and return how many
   *        were added.
   *
   * They come from the front if `kStep` is positive, and otherwise from the back.
   */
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

/** @brief Screens the splits of one node, on some of its features. */
class SplitScreen {
 public:
  /** @brief There is one histogram for each target. With several, nothing is screened out. */
  SplitScreen(TrainParam const& param, common::HistogramCuts const& cuts,
              common::Span<FeatureType const> types, common::Span<bst_feature_t const> features,
              common::Span<common::ConstGHistRow> histograms, GradientPairPrecise parent,
              double parent_gain);

  struct Candidate {
    bst_feature_t feature;
    /**
     * @brief It is false if the feature's bins add up to the node's sums.
     *
     * No value is missing then, so a scan in the other direction could find no new split.
     */
    bool may_be_missing;
    /** @brief The highest score among the feature's splits, or infinity if that is unknown. */
    double highest;
  };
  /** @brief The features, in the order in which the evaluator should take them. */
  [[nodiscard]] std::vector<Candidate> const& Candidates() const { return candidates_; }

  /** @brief Whether no split of this feature can beat the best so far, whose gain is `loss_chg`. */
  [[nodiscard]] bool Rejects(Candidate const& candidate, float loss_chg) const {
    return candidate.highest < this->JustBelow(parent_gain_ + loss_chg);
  }
  [[nodiscard]] SplitFilter Filter(Candidate const& candidate, float loss_chg) const;

 private:
  /**
   * @brief Lower a score a little, so that no split is rejected that might tie with it.
   *
   * The evaluator compares gains in single precision, and its formula rounds differently.
   */
  [[nodiscard]] double JustBelow(double score) const {
    return score - 1e-6 * std::abs(score - parent_gain_) - 1e-9 * std::abs(score);
  }

  SplitScore score_;
  double parent_gain_;
  bool screens_;
  /** @brief Whether the evaluator scores splits as we do. Under constraints it may score less. */
  bool unconstrained_;
  std::vector<Candidate> candidates_;
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_SPLIT_SCREEN_H_
