/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <set>     // for set
#include <string>  // for string

#include "../../../../src/tree/param.h"  // for TrainParam

namespace xgboost::tree {
TEST(SplitScreenBound, HasConsideredEveryTreeParameter) {
  std::set<std::string> const considered{
      // The screen reads these, to compute the score or to choose the splits that it scans.
      "reg_lambda",
      "min_child_weight",
      "max_cat_to_onehot",
      // This one only rules some splits out.
      "max_cat_threshold",
      // These can only lower a gain, so the screen then treats the score as a mere bound.
      "reg_alpha",
      "max_delta_step",
      "monotone_constraints",
      // These choose the rows, bins and features before the screen sees them.
      "subsample",
      "sampling_method",
      "max_bin",
      "colsample_bynode",
      "colsample_bylevel",
      "colsample_bytree",
      "interaction_constraints",
      "multi_projection_ratio",
      "sparse_threshold",
      // These act only once the best split of a node is known.
      "learning_rate",
      "min_split_loss",
      "max_depth",
      "max_leaves",
      "grow_policy",
      "refresh_leaf",
  };
  for (auto const& field : TrainParam::__FIELDS__()) {
    EXPECT_EQ(considered.count(field.name), 1)
        << "`" << field.name
        << "` is new. SplitScreen assumes that no split gains more than its unconstrained score. "
           "Check that this still holds, and when the two are equal, and then list the field here.";
  }
}
}  // namespace xgboost::tree
