/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <set>     // for set
#include <string>  // for string

#include "../../../src/tree/param.h"  // for TrainParam

namespace xgboost::tree {
TEST(GuardProofs, HasConsideredEveryTreeParameter) {
  std::set<std::string> const considered{
      // The proofs read these.
      "learning_rate",
      "subsample",
      "monotone_constraints",
      // These only move a leaf toward zero.
      "reg_lambda",
      "reg_alpha",
      "max_delta_step",
      "min_child_weight",
      // These only choose which rows share a leaf. Projected gradients choose splits, and not
      // values.
      "min_split_loss",
      "max_depth",
      "max_leaves",
      "max_bin",
      "grow_policy",
      "max_cat_to_onehot",
      "max_cat_threshold",
      "colsample_bynode",
      "colsample_bylevel",
      "colsample_bytree",
      "interaction_constraints",
      "multi_projection_ratio",
      "sparse_threshold",
      // These matter only under row sampling, or under `process_type=update`, which has no guard.
      "sampling_method",
      "refresh_leaf",
  };
  for (auto const& field : TrainParam::__FIELDS__()) {
    EXPECT_EQ(considered.count(field.name), 1)
        << "`" << field.name
        << "` is new. LeavesProveDescent assumes that each leaf is eta times a value between 0 and "
           "-G / H, with sums over all of its rows. Check that this still holds, and then list the "
           "field here.";
  }
}
}  // namespace xgboost::tree
