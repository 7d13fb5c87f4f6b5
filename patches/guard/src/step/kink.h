/**
 * Copyright 2027, XGBoost Contributors
 * \file kink.h
 * \brief Keeps the tree from proposing, round after round, a step that a kink rules out.
 *
 * Many rows can rest exactly on a kink: the zeros of a count under a pinball loss, or a whole class
 * at the intercept of the hinge loss. The objective reports the slope on one side only, so a step
 * to the other looks like descent and is not. Once the guard has undone it nothing has changed, and
 * the same tree would grow again.
 *
 * At a kink, any mix of the slopes on its two sides is a valid gradient. As in the null step of a
 * bundle method, the next tree is grown on the mix that is flat along the rejected step. That only
 * steers the search; the guard still judges the result by the objective itself.
 */
#ifndef XGBOOST_STEP_KINK_H_
#define XGBOOST_STEP_KINK_H_

#include "probe.h"    // for Probe
#include "problem.h"  // for Evaluation

namespace xgboost::step {
class KinkMemory {
 public:
  /** @brief A step that keeps less than this has as good as not moved. */
  static constexpr double kStuck = 1.0 / 256;

  /** @brief Whether the next tree is to grow on a mix. All workers give the same answer. */
  [[nodiscard]] bool Active() const { return active_; }
  void Forget() { active_ = false; }
  /** @brief Turn the objective's pairs into the mix, if there is one. */
  void Apply(Context const* ctx, linalg::Matrix<GradientPair>* gpair);

  /**
   * @param slopes   The slope along each part of the probe, by the gradient at `start`.
   * @param rejected The gradient at the end of the round as grown.
   * @param factors  What the guard left of each part.
   */
  void Learn(Probe const& probe, Evaluation const& start, PerPart slopes,
             linalg::Matrix<GradientPair> const& rejected, PerPart const& factors);

 private:
  void Clear(Context const* ctx, linalg::Matrix<GradientPair> const& like);

  /** @brief What has to be added to the objective's own pairs to get the mix. */
  linalg::Matrix<GradientPair> shift_;
  bool active_{false};
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_KINK_H_
