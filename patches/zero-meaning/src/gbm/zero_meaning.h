/**
 * Copyright 2027, XGBoost Contributors
 * \file zero_meaning.h
 * \brief Remembers whether a feature's zeros were values in training, or were missing.
 */
#ifndef XGBOOST_GBM_ZERO_MEANING_H_
#define XGBOOST_GBM_ZERO_MEANING_H_

#include <set>  // for set

#include "training_columns.h"  // for TrainingColumns
#include "xgboost/json.h"      // for Json

namespace xgboost::gbm {
/**
 * @brief A feature is recorded only if some split sends its zeros and its missing values different
 *        ways.
 *
 * On any other feature, confusing the two changes no prediction.
 */
class ZeroMeaning {
 public:
  void Record(TrainingColumns const& columns, RegTree const& tree);
  /** @brief Refuse input in which a recorded feature's zeros have the other meaning. */
  void Check(data::InputColumns const& input) const;

  void Save(Json* booster) const;
  void Load(Json const& booster);

 private:
  std::set<bst_feature_t> values_;
  std::set<bst_feature_t> missing_;
};
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_ZERO_MEANING_H_
