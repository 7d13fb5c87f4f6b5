/**
 * Copyright 2027, XGBoost Contributors
 * \file saved_tree.h
 * \brief Checks a saved tree before it is loaded.
 */
#pragma once

#include "xgboost/base.h"        // for bst_tree_t
#include "xgboost/json.h"        // for Json
#include "xgboost/learner.h"     // for LearnerModelState
#include "xgboost/tree_model.h"  // for RegTree

namespace xgboost::tree {
// SHAP values and dumps recurse once for each level. These depths fit in a stack of 8 MiB. A dump
// takes the most, and has a limit of its own so that a deeper tree can still predict.
constexpr bst_node_t kMaxSavedDepth = 20000;
constexpr bst_node_t kMaxDumpedDepth = 4000;

/** @brief Throw unless loading the tree, and every walk over it, stays in bounds and ends. */
void CheckSavedTree(Json const& in, bst_tree_t tree_id, LearnerModelState const& state);
}  // namespace xgboost::tree
