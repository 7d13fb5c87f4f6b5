/**
 * Copyright 2027, XGBoost Contributors
 * \file round.h
 * \brief One round of boosting, as the learner, the booster and the hooks see it.
 */
#ifndef XGBOOST_HOOKS_ROUND_H_
#define XGBOOST_HOOKS_ROUND_H_

#include <cstdint>  // for int32_t
#include <memory>   // for shared_ptr
#include <vector>   // for vector

#include "../objective/traits.h"  // for ObjTraits
#include "../tree/param.h"        // for TrainParam
#include "round_hook.h"           // for RoundHooks
#include "xgboost/gbm.h"          // for BoosterTraits, GradientBooster
#include "xgboost/gradient.h"     // for GradientContainer
#include "xgboost/learner.h"      // for LearnerModelState
#include "xgboost/objective.h"    // for ObjFunction
#include "xgboost/tree_model.h"   // for RegTree

namespace xgboost::hooks {
/** @brief The trees of one output group, before they are grown. */
struct TreeGroup {
  bst_target_t index;
  /** @brief They are empty, unless the round rewrites the trees of an earlier run. */
  std::vector<RegTree*> const& trees;
  /** @brief The group's columns of the gradient. */
  linalg::Matrix<GradientPair> const& gpair;
  /** @brief A hook may change these, for this group alone. */
  tree::TrainParam* param;
};

/** @brief The learner makes one, gives it a gradient in one of two ways, and calls `Boost`. */
struct Round {
  /** @brief Any hook may refuse the round here. */
  Round(Context const* ctx, RoundHooks const* hooks, ObjFunction* objective,
        GradientBooster* booster, LearnerModelState* model, std::shared_ptr<DMatrix> train,
        std::int32_t iter);

  /** @brief Compute the gradient at the model's margins. Both arguments have to outlive `Boost`. */
  void GetGradient(HostDeviceVector<float> const& model_margins, GradientContainer* out);
  /** @brief Take the caller's gradient instead. The round then has no margins. */
  void SetGradient(GradientContainer* given);
  /** @brief Grow the trees, and add them to the model. */
  void Boost();

  // The tree booster calls these two from within `Boost`.
  void BeforeTrees(TreeGroup const& group) const;
  void AfterTrees(NewTrees* trees) const;

  [[nodiscard]] MetaInfo const& Info() const { return train->Info(); }
  [[nodiscard]] GivenParams const& Given() const { return hooks_->Given(); }

  Context const* const ctx;
  /** @brief Null if the caller brings an objective or a gradient. Then no trait is set. */
  ObjFunction* const objective;
  obj::ObjTraits const traits;
  BoosterTraits const booster_traits;
  LearnerModelState* const model;
  std::shared_ptr<DMatrix> const train;
  std::int32_t const iter;
  /** @brief Whether the model has no rounds yet. The caller's `iter` need not say so. */
  bool const is_first;

  GradientContainer* gradient{nullptr};
  /** @brief Where the round starts. In `BeforeGradient`, a hook may point it to a shifted copy. */
  HostDeviceVector<float> const* margins{nullptr};
  /** @brief Whether a hook has done so. It then has to add the same shift to the trees. */
  bool margins_are_shifted{false};
  /** @brief A hook sets this if the model's earlier trees contain its intercept. */
  bool trees_hold_intercept{false};
  /** @brief A hook sets this to get `AfterTrees`, for which every row's leaves have to be kept. */
  bool edits_trees{false};

 private:
  RoundHooks const* hooks_;
  GradientBooster* booster_;
};
}  // namespace xgboost::hooks

#endif  // XGBOOST_HOOKS_ROUND_H_
