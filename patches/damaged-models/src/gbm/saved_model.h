/**
 * Copyright 2027, XGBoost Contributors
 * \file saved_model.h
 * \brief Checks that the parts of a saved model agree with each other.
 */
#pragma once

#include "xgboost/json.h"     // for Json
#include "xgboost/learner.h"  // for LearnerModelState

namespace xgboost::gbm {
struct GBTreeModel;

/** @brief Throw if the rounds of a tree model are invalid. Call it before they are loaded. */
void CheckSavedRounds(Json const& in);

/** @brief Throw unless the trees and their encoder fit the model's features and outputs. */
void CheckLoadedTrees(GBTreeModel const& model);

/** @brief Throw unless there is a weight for each feature and output, or none is trained yet. */
void CheckSavedLinearModel(Json const& in, LearnerModelState const& state);
}  // namespace xgboost::gbm
