/**
 * Copyright 2027, XGBoost Contributors
 * \file monotone_check.h
 * \brief Refuses monotone constraints that trees cannot keep.
 */
#ifndef XGBOOST_TREE_MONOTONE_CHECK_H_
#define XGBOOST_TREE_MONOTONE_CHECK_H_

#include <algorithm>  // for min
#include <cstddef>    // for size_t
#include <string>     // for to_string

#include "param.h"            // for TrainParam
#include "xgboost/data.h"     // for FeatureType, MetaInfo
#include "xgboost/logging.h"  // for LOG

namespace xgboost::tree {
/**
 * @brief Refuse a monotone constraint on a categorical feature.
 *
 * A categorical split sends any set of levels to the right, so it follows no order.
 */
inline void CheckMonotoneIsNumerical(TrainParam const& param, MetaInfo const& info) {
  auto n_features = std::min(param.monotone_constraints.size(), info.feature_types.Size());
  for (std::size_t i = 0; i < n_features; ++i) {
    if (param.monotone_constraints[i] != 0 &&
        info.feature_types.ConstHostVector()[i] == FeatureType::kCategorical) {
      LOG(FATAL) << "`monotone_constraints` cannot apply to the categorical feature "
                 << (i < info.feature_names.size() ? "`" + info.feature_names[i] + "`"
                                                   : std::to_string(i))
                 << ". If its levels have an order, pass their codes as a numerical feature.";
    }
  }
}
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_MONOTONE_CHECK_H_
