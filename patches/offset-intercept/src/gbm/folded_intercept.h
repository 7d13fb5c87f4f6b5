/**
 * Copyright 2027, XGBoost Contributors
 * \file folded_intercept.h
 * \brief An intercept that lives in the leaves of each output's first tree.
 *
 * A base margin replaces `base_score`, and a log-link `base_score` is floored at 1e-6. Neither can
 * change without changing what saved models predict. A constant in the first tree means the same to
 * every version. Its value is saved too, but only so that `process_type=update` can keep it.
 */
#ifndef XGBOOST_GBM_FOLDED_INTERCEPT_H_
#define XGBOOST_GBM_FOLDED_INTERCEPT_H_

#include <vector>  // for vector

#include "../step/round.h"       // for GrownTrees
#include "gbtree_model.h"        // for TreesOneIter
#include "xgboost/json.h"        // for Json
#include "xgboost/tree_model.h"  // for RegTree

namespace xgboost::gbm {
struct FoldedIntercept {
  /** @brief For each output, the margin that is in the first tree. Empty if there is none. */
  std::vector<float> folded;
  /** @brief What the round in progress has added to its margins, and has to add to its trees. */
  std::vector<float> pending;

  /** @brief Move what is pending into the trees of the first round. */
  bool Fold(TreesOneIter const& trees);
  /** @brief Take it out of a group's first tree again, before an updater rewrites that. */
  void Unfold(bst_target_t group, RegTree* tree) const;

  void Save(Json* booster) const;
  void Load(Json const& booster, bst_target_t n_outputs);
};

/**
 * @brief Make the cached margins those of the first round, once folded. Returns whether it could.
 *
 * The rows' leaves serve for that. Walking the trees would bring the whole matrix to the GPU.
 */
bool RestartCache(Context const* ctx, MetaInfo const& info, GBTreeModel const& model,
                  step::GrownTrees const& grown);
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_FOLDED_INTERCEPT_H_
