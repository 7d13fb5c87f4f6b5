/**
 * Copyright 2027, XGBoost Contributors
 * \file credible_levels.h
 * \brief Gives each level of a categorical feature the weight that its evidence earns.
 *
 * This is Buhlmann's credibility, within one node. With the node's sums G and H, level k deviates
 * by z_k = G_k / H_k - G / H. Noise of dispersion phi gives that the variance phi / H_k, and true
 * differences between the levels add tau^2. The best estimate of the true deviation is Z_k z_k,
 * where Z_k = t H_k / (1 + t H_k) and t = tau^2 / phi.
 *
 * t solves t = sum u_k (z_k^2 / phi - (1 - H_k / H) / H_k) / sum u_k, with u_k = 1 / (t + 1 /
 * H_k)^2. It is found by a few steps from 0. In the first, the squares of single rows cancel
 * against phi, and only products of two rows of one level are left. So neither a huge label nor a
 * level for each row can pass for a difference between levels.
 */
#ifndef XGBOOST_TREE_HIST_CREDIBLE_LEVELS_H_
#define XGBOOST_TREE_HIST_CREDIBLE_LEVELS_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint32_t
#include <vector>   // for vector

#include "../../common/hist_util.h"  // for ConstGHistRow
#include "xgboost/base.h"            // for GradientPairPrecise

namespace xgboost::tree {
/** @brief One feature's levels in one node. An object can be used again, and keeps its memory. */
class CredibleLevels {
 public:
  /** @brief The sums of some levels: as they are, and as their credible deviations imply. */
  struct Sums {
    GradientPairPrecise observed;
    GradientPairPrecise credible;
  };

  /** @brief What the bins lack of `sum` belongs to missing values, which count as one level. */
  void Read(common::ConstGHistRow bins, GradientPairPrecise sum);

  /**
   * @brief List the one cut that has below it the levels that are too small to count in `Estimate`.
   *
   * Where sizes differ a thousandfold, the large levels hide whatever the small ones have left to
   * learn. This gives those a node, and so a dispersion, of their own. A level's size is
   * H_k + c G_k, which no label enters, so the observed sums can be believed.
   */
  std::vector<Sums> const& CutBySize(double label_share);

  /** @brief Estimate the levels' deviations, and return whether there are any. */
  bool Estimate(double dispersion);
  /** @brief t, the variance between the levels over the dispersion. */
  [[nodiscard]] double VarianceRatio() const { return ratio_; }
  /** @brief What a leaf for every level would gain with no penalty. No cut gains more. */
  [[nodiscard]] double WholeGain() const { return whole_gain_; }

  /**
   * @brief List the ways to cut the levels in two by their deviations, as the sums below each cut.
   *
   * The cuts are evenly spaced over the deviations, which takes no sorting.
   */
  std::vector<Sums> const& Cuts();

  struct Split {
    /** @brief The categories that go right, as `CatBitField` stores them. */
    std::vector<std::uint32_t> right;
    bool missing_goes_left;
    bool lower_goes_left;
  };
  /**
   * @brief Describe the split at one of the cuts that were listed last.
   *
   * Levels with no rows join the lower side if `absent_are_lower`, and otherwise the upper. That
   * side is the left where possible, since a category that the tree has never met goes there.
   */
  [[nodiscard]] Split SplitAt(std::size_t cut, bool absent_are_lower) const;

 private:
  struct Level {
    /** @brief G_k - H_k G / H. */
    double excess;
    double hess;
    double deviation;
    /** @brief Missing values have the number after the last bin's. */
    std::uint32_t bin;
    /** @brief The first cut that has this level below it. */
    std::uint32_t first_cut;
  };

  std::vector<Level> levels_;
  std::vector<Sums> cuts_;
  std::size_t n_bins_{0};
  double total_{0.0};
  double mean_{0.0};
  double ratio_{0.0};
  double whole_gain_{0.0};
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_CREDIBLE_LEVELS_H_
