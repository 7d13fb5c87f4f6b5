/**
 * Copyright 2027, XGBoost Contributors
 * \file penalties.h
 * \brief Regularisation estimated from the data, so that it is the same in any unit.
 *
 * `lambda`, `min_child_weight` and `min_split_loss` are in units of curvature, which scale with the
 * labels and the weights. Each round estimates them from its own gradient pairs and margins, so
 * there is no state, and training can resume from any model.
 *
 * Under a log link, a leaf's value has variance phi / H for the dispersion phi.
 *
 *   - phi is sum g^2 / sum h, less the share sqrt(sum g^4) / sum g^2, which is its standard error.
 *     With light tails that changes little. Without it, one huge claim would forbid every split.
 *     The step that all rows want is first taken out of g, or a distant start would pass for noise.
 *   - A prior variance tau^2 on a leaf's value means lambda = phi / tau^2. The effects left to find
 *     are taken to be in proportion to those found: tau^2 = (V + 0.03) / 30, for the variance V
 *     of the fit so far, weighted by h.
 *   - A split of pure noise gains phi times a chi-square. It must beat phi * log(1 + m) / 2, after
 *     the BIC, where m = (sum g^2)^2 / sum g^4 is the number of rows that carry the noise.
 *   - A leaf needs H >= phi, which is a standard error of at most 1.
 *
 * The last two are scaled by the share of the variance that is still unexplained. Once the fit
 * explains most of it, what is left is more misfit than noise, and thresholds would only stop
 * short. But trees can explain most of a few hundred rows by chance. So the threshold always has
 * a further phi, which fades once there are more than 500 rows.
 */
#ifndef XGBOOST_CREDIBILITY_PENALTIES_H_
#define XGBOOST_CREDIBILITY_PENALTIES_H_

#include <cmath>  // for fmax, fmin, log1p, sqrt

#include "../tree/hist/node_moments.h"  // for NodeMoments
#include "round_moments.h"              // for RoundMoments

namespace xgboost::credibility {
struct Penalties {
  double reg_lambda{0.0};
  double min_child_weight{0.0};
  double min_split_loss{0.0};
  /** @brief The phi that they are in proportion to, or 0 if the rule has none. */
  double dispersion{0.0};
};

inline tree::NodeMoments OfRoot(RoundMoments<double> const& sum) {
  return {sum.rows, sum.g2, sum.gh, sum.h2};
}

/** @brief The rule above, for objectives whose unit is the dispersion of the labels. */
inline Penalties ByDispersion(RoundMoments<double> const& sum) {
  // A fit with no variance yet is taken to have this much to find, in this many trees.
  constexpr double kInitialVariance = 0.03;
  constexpr double kTrees = 30.0;
  constexpr double kFewRows = 500.0;

  auto dispersion = OfRoot(sum).Dispersion({sum.g, sum.h}) * (1 - std::sqrt(sum.g4) / sum.g2);
  if (!(dispersion > 0 && sum.h > 0)) {
    return {};
  }
  auto explained = std::fmax(sum.hf2 - sum.hf * sum.hf / sum.h, 0.0);
  auto unexplained = dispersion * sum.rows;
  auto noise = dispersion * unexplained / (unexplained + explained);
  auto threshold = noise * std::log1p(sum.g2 * sum.g2 / sum.g4) / 2 +
                   dispersion * std::fmin(1.0, kFewRows / sum.rows);
  return {dispersion * kTrees / (explained / sum.h + kInitialVariance), noise, threshold,
          dispersion};
}

/** @brief For margins in the labels' unit. It gives what the fixed defaults mean to squared error.
 */
inline Penalties ByMeanCurvature(RoundMoments<double> const& sum) {
  auto unit = sum.h > 0 ? sum.h / sum.rows : 0.0;
  return {unit, unit, 0.0};
}
}  // namespace xgboost::credibility

#endif  // XGBOOST_CREDIBILITY_PENALTIES_H_
