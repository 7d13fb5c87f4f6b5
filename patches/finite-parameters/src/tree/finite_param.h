/**
 * Copyright 2027, XGBoost Contributors
 * \file finite_param.h
 * \brief Refuses values that the bounds of the tree parameters let through.
 */
#ifndef XGBOOST_TREE_FINITE_PARAM_H_
#define XGBOOST_TREE_FINITE_PARAM_H_

#include <cmath>    // for isfinite, isnan
#include <cstdlib>  // for strtof

#include "param.h"              // for TrainParam
#include "xgboost/logging.h"    // for LOG
#include "xgboost/parameter.h"  // for UpdateAndGetUsedParameters

namespace xgboost::tree {
inline void CheckFiniteParameters(Args const& args) {
  for (auto const& arg : args) {
    auto value = std::strtof(arg.second.c_str(), nullptr);
    if (std::isfinite(value)) {
      continue;
    }
    // A spare set of the parameters knows their names and aliases.
    TrainParam spare;
    auto is_used = !UpdateAndGetUsedParameters(&spare, Args{arg}).empty();
    if (is_used && (std::isnan(value) || !std::isfinite(spare.learning_rate))) {
      LOG(FATAL) << "`" << arg.first << "` must be a finite number. Got " << arg.second << ".";
    }
  }
}
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_FINITE_PARAM_H_
