/**
 * Copyright 2027, XGBoost Contributors
 * \file missing_direction.h
 * \brief Chooses the side for missing values where the training data had none.
 */
#ifndef XGBOOST_GBM_MISSING_DIRECTION_H_
#define XGBOOST_GBM_MISSING_DIRECTION_H_

#include "training_columns.h"  // for ForEachSplit, TrainingColumns

namespace xgboost::gbm {
/**
 * @brief At a split on a feature that had no missing values in training, send them to the child
 *        with more weight.
 *
 * No training row depends on that choice.
 */
inline void SendNewGapsToHeavierChild(TrainingColumns const& columns, RegTree* tree) {
  ForEachSplit(*tree, [&](auto const& view, bst_node_t nidx) {
    if (columns.Facts(view.SplitIndex(nidx)) & data::kHasGap) {
      return;
    }
    auto left = view.SumHess(view.LeftChild(nidx)) > view.SumHess(view.RightChild(nidx));
    if (tree->IsMultiTarget()) {
      tree->GetMultiTargetTree()->SetDefaultLeft(nidx, left);
    } else {
      (*tree)[nidx].SetSplit(view.SplitIndex(nidx), view.SplitCond(nidx), left);
    }
  });
}
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_MISSING_DIRECTION_H_
