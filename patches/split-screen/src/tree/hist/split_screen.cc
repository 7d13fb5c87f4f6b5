/**
 * Copyright 2027, XGBoost Contributors
 * \file split_screen.cc
 * \brief Spares the evaluator the splits that cannot win.
 */
#include "split_screen.h"

#include <algorithm>  // for max, max_element, rotate
#include <limits>     // for numeric_limits

#include "../../common/categorical.h"  // for IsCat, UseOneHot

namespace xgboost::tree {
namespace {
constexpr double kUnknown = std::numeric_limits<double>::infinity();

/** @brief Features of one kind, gathered so as to be scanned side by side. */
class Batch {
 public:
  void Add(SplitScreen::Candidate* candidate, common::ConstGHistRow bins, bool one_hot) {
    one_hot_ = one_hot;
    candidates_[size_] = candidate;
    scans_[size_++] = {reinterpret_cast<double const*>(bins.data()), bins.size(), 0, 0, 0};
  }
  [[nodiscard]] bool Full() const { return size_ == kCapacity; }

  /** @brief Scan the features, write the results to their candidates, and empty the batch. */
  void Run(SplitScore score, double min_hess) {
    auto run = common::simd::Dispatch([](auto isa) { return &SplitScreenSimd<isa>::Run; });
    run(score, min_hess, one_hot_ ? Children::kOneBin : Children::kFirstBins, scans_, size_);
    // What the bins lack of the node's sums belongs to missing values. Those can go to the other
    // side too, which takes a second scan, unless the difference is only the rounding of the sums.
    auto negligible = 1e-12 * score.parent_hess;
    std::size_t n_again = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      auto scan = scans_[i];
      scan.grad = score.parent_grad - scan.grad;
      scan.hess = score.parent_hess - scan.hess;
      candidates_[i]->highest = Known(scan.highest);
      candidates_[i]->may_be_missing = !(std::abs(scan.grad) + std::abs(scan.hess) <= negligible);
      if (candidates_[i]->may_be_missing) {
        candidates_[n_again] = candidates_[i];
        scans_[n_again++] = scan;
      }
    }
    run(score, min_hess, one_hot_ ? Children::kOneBin : Children::kLastBins, scans_, n_again);
    for (std::size_t i = 0; i < n_again; ++i) {
      candidates_[i]->highest = std::max(candidates_[i]->highest, Known(scans_[i].highest));
    }
    size_ = 0;
  }

 private:
  /**
   * @brief The evaluator ignores a gain that overflows a float, so a score near that size cannot
   *        serve to rule out other splits.
   */
  static double Known(double highest) {
    return highest < std::numeric_limits<float>::max() / 2 ? highest : kUnknown;
  }

  static constexpr std::size_t kCapacity = 32;
  std::size_t size_{0};
  bool one_hot_{false};
  SplitScreen::Candidate* candidates_[kCapacity];
  BinScan scans_[kCapacity];
};
}  // namespace

SplitScreen::SplitScreen(TrainParam const& param, common::HistogramCuts const& cuts,
                         common::Span<FeatureType const> types,
                         common::Span<bst_feature_t const> features,
                         common::Span<common::ConstGHistRow> histograms, GradientPairPrecise parent,
                         double parent_gain)
    : score_{parent.GetGrad(), parent.GetHess(), param.reg_lambda},
      parent_gain_{parent_gain},
      screens_{histograms.size() == 1 && std::isfinite(parent_gain)},
      unconstrained_{param.reg_alpha == 0 && param.max_delta_step == 0 && !param.HasMonotone()} {
  candidates_.reserve(features.size());
  for (auto feature : features) {
    candidates_.push_back({feature, true, kUnknown});
  }
  if (!screens_) {
    return;
  }

  // Lanes run fastest on scans of similar length, so long and short numerical features have a batch
  // each. One-hot features have the third, and other categorical ones are not screened.
  constexpr std::size_t kLong = 64;
  auto min_hess = std::max<double>(param.min_child_weight, std::numeric_limits<double>::min());
  auto const& first_bins = cuts.Ptrs();
  Batch batches[3];
  for (auto& candidate : candidates_) {
    auto first = first_bins[candidate.feature];
    auto n_bins = first_bins[candidate.feature + 1] - first;
    auto is_cat = common::IsCat(types, candidate.feature);
    if (!is_cat || common::UseOneHot(n_bins, param.max_cat_to_onehot)) {
      auto& batch = batches[is_cat ? 2 : n_bins < kLong];
      batch.Add(&candidate, histograms[0].subspan(first, n_bins), is_cat);
      if (batch.Full()) {
        batch.Run(score_, min_hess);
      }
    }
  }
  for (auto& batch : batches) {
    batch.Run(score_, min_hess);
  }

  auto best = std::max_element(candidates_.begin(), candidates_.end(), [](auto& l, auto& r) {
    return (l.highest == kUnknown ? 0 : l.highest) < (r.highest == kUnknown ? 0 : r.highest);
  });
  if (best != candidates_.end()) {
    std::rotate(candidates_.begin(), best, best + 1);
  }
}

SplitFilter SplitScreen::Filter(Candidate const& candidate, float loss_chg) const {
  if (!screens_) {
    return {};
  }
  auto floor = parent_gain_ + loss_chg;
  if (unconstrained_ && candidate.highest != kUnknown) {
    floor = std::max(floor, candidate.highest);
  }
  return {score_, this->JustBelow(floor)};
}
}  // namespace xgboost::tree
