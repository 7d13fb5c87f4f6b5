/**
 * Copyright 2027, XGBoost Contributors
 * \file missing_level.h
 * \brief Watches over a named category whose code equals `missing`.
 *
 * Such a category counts as missing, and the default direction of each split becomes its own. That
 * is right only while it is always the same category, and the column has no real gaps.
 */
#ifndef XGBOOST_GBM_MISSING_LEVEL_H_
#define XGBOOST_GBM_MISSING_LEVEL_H_

#include <map>       // for map
#include <optional>  // for optional

#include "training_columns.h"  // for TrainingColumns
#include "xgboost/json.h"      // for Json

namespace xgboost::gbm {
class MissingLevel {
 public:
  /** @brief Call this before a round's trees join the model. */
  void Record(TrainingColumns const& columns, GBTreeModel const& model);
  /** @brief Refuse input in which the missing value has another meaning, or two. */
  void Check(GBTreeModel const& model, data::InputColumns const& input) const;

  void Save(Json* booster) const;
  void Load(Json const& booster);

 private:
  /**
   * @brief For each feature, the code that counted as missing.
   *
   * It is unset if the model has no such record.
   */
  std::optional<std::map<bst_feature_t, bst_cat_t>> swallowed_;
};
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_MISSING_LEVEL_H_
