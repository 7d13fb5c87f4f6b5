/**
 * Copyright 2027, XGBoost Contributors
 * \file credible_levels.cc
 * \brief Gives each level of a categorical feature the weight that its evidence earns.
 */
#include "credible_levels.h"

#include <algorithm>  // for min, minmax_element

#include "../../common/categorical.h"  // for CatBitField
#include "../../common/math.h"         // for Sqr

namespace xgboost::tree {
namespace {
// Subtracting histograms leaves rounding in empty bins. Below this share of the node, one is empty.
constexpr double kEmptyShare = 1e-12;
// The estimate of the variance hardly moves after this many steps.
constexpr int kSteps = 5;
// The best cut lies in a gap between deviations, or else gains no more than its neighbours.
constexpr std::size_t kCutsPerLevel = 4;
constexpr std::size_t kMaxCuts = 64;
// A level of this share of the usual size has a thousandth of the usual weight in the estimate.
constexpr double kSmallShare = 1.0 / 32;
}  // namespace

void CredibleLevels::Read(common::ConstGHistRow bins, GradientPairPrecise sum) {
  total_ = sum.GetHess();
  n_bins_ = bins.size();
  mean_ = sum.GetGrad() / total_;
  levels_.clear();
  auto add = [&](GradientPairPrecise const& level, std::uint32_t bin) {
    if (level.GetHess() > kEmptyShare * total_) {
      levels_.push_back({level.GetGrad() - mean_ * level.GetHess(), level.GetHess(), 0.0, bin, 0});
    }
  };
  auto missing = sum;
  for (std::uint32_t bin = 0; bin < n_bins_; ++bin) {
    add(bins.data()[bin], bin);
    missing -= bins.data()[bin];
  }
  add(missing, n_bins_);
}

std::vector<CredibleLevels::Sums> const& CredibleLevels::CutBySize(double label_share) {
  auto observed = [&](Level const& level) {
    return GradientPairPrecise{mean_ * level.hess + level.excess, level.hess};
  };
  auto size = [&](Level const& level) {
    return level.hess + label_share * observed(level).GetGrad();
  };
  double sizes = 0, squares = 0;
  for (auto const& level : levels_) {
    sizes += size(level);
    squares += common::Sqr(size(level));
  }
  auto limit = kSmallShare * squares / sizes;
  GradientPairPrecise small;
  for (auto& level : levels_) {
    level.first_cut = size(level) < limit ? 0 : 1;
    if (level.first_cut == 0) {
      small += observed(level);
    }
  }
  cuts_.assign(small.GetHess() > 0, Sums{small, small});
  return cuts_;
}

bool CredibleLevels::Estimate(double dispersion) {
  if (levels_.size() < 2 || !(dispersion > 0)) {
    return false;
  }

  ratio_ = 0.0;
  auto per_dispersion = 1 / dispersion, per_total = 1 / total_;
  for (int step = 0; step < kSteps; ++step) {
    double surplus = 0, weight = 0;
    for (auto const& level : levels_) {
      auto damping = 1 / common::Sqr(1 + ratio_ * level.hess);
      auto from_noise = level.hess * (1 - level.hess * per_total);
      surplus += damping * (common::Sqr(level.excess) * per_dispersion - from_noise);
      weight += damping * common::Sqr(level.hess);
    }
    ratio_ = surplus / weight;
    if (!(ratio_ > 0)) {
      return false;
    }
  }

  double shift = 0;
  for (auto& level : levels_) {
    level.deviation = ratio_ * level.excess / (1 + ratio_ * level.hess);
    shift += level.deviation * level.hess * per_total;
  }
  // Levels shrink by different shares. Centring them again keeps the node's own sum.
  whole_gain_ = 0;
  for (auto& level : levels_) {
    level.deviation -= shift;
    whole_gain_ += level.hess * common::Sqr(level.deviation);
  }
  return whole_gain_ > 0;
}

std::vector<CredibleLevels::Sums> const& CredibleLevels::Cuts() {
  auto [lowest, highest] = std::minmax_element(
      levels_.cbegin(), levels_.cend(), [](auto& l, auto& r) { return l.deviation < r.deviation; });
  // An even number of cuts puts none at the middle of the range, where a level often is exactly.
  auto n_cuts = std::min(kCutsPerLevel * levels_.size(), kMaxCuts);
  auto start = lowest->deviation;
  auto scale = (n_cuts + 1) / (highest->deviation - start);
  cuts_.assign(n_cuts + 1, Sums{});
  for (auto& level : levels_) {
    level.first_cut = std::min<double>(n_cuts, (level.deviation - start) * scale);
    auto& sums = cuts_[level.first_cut];
    sums.observed += {mean_ * level.hess + level.excess, level.hess};
    sums.credible += {(mean_ + level.deviation) * level.hess, level.hess};
  }
  cuts_.pop_back();
  for (std::size_t i = 1; i < n_cuts; ++i) {
    cuts_[i].observed += cuts_[i - 1].observed;
    cuts_[i].credible += cuts_[i - 1].credible;
  }
  return cuts_;
}

CredibleLevels::Split CredibleLevels::SplitAt(std::size_t cut, bool absent_are_lower) const {
  auto is_apart = [&](Level const& level) { return (level.first_cut <= cut) != absent_are_lower; };
  auto missing_is_apart = levels_.back().bin == n_bins_ && is_apart(levels_.back());
  Split split{std::vector<std::uint32_t>(common::CatBitField::ComputeStorageSize(n_bins_)),
              !missing_is_apart, absent_are_lower};
  common::CatBitField right{split.right};
  auto is_named = false;
  for (auto const& level : levels_) {
    if (level.bin != n_bins_ && is_apart(level)) {
      right.Set(level.bin);
      is_named = true;
    }
  }
  if (!is_named) {  // Only missing values stand apart. A set cannot be empty, so the sides swap.
    for (std::size_t bin = 0; bin < n_bins_; ++bin) {
      right.Set(bin);
    }
    split.missing_goes_left = true;
    split.lower_goes_left = !absent_are_lower;
  }
  return split;
}
}  // namespace xgboost::tree
