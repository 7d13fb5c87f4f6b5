/**
 * Copyright 2027, XGBoost Contributors
 * \file param.cc
 * \brief The parameters of step control.
 */
#include "param.h"

#include <cmath>  // for isfinite

#include "xgboost/logging.h"  // for LOG

namespace xgboost::step {
DMLC_REGISTER_PARAMETER(StepParam);

std::set<std::string> StepParam::Configure(Args const& args) {
  auto next = *this;
  next.UpdateAllowUnknown(Args{});
  std::set<std::string> used;
  // One at a time, as the error for a bad choice lists the others but does not say of what.
  for (auto const& arg : args) {
    try {
      used.merge(UpdateAndGetUsedParameters(&next, Args{arg}));
    } catch (dmlc::ParamError const& error) {
      LOG(FATAL) << "Invalid `" << arg.first << "`. " << error.what();
    }
  }
  if (!(std::isfinite(next.cubic_constant) && next.cubic_constant > 0)) {
    LOG(FATAL) << "`cubic_constant` must be finite and greater than 0. Got " << next.cubic_constant
               << ".";
  }
  if (!(std::isfinite(next.hessian_ridge) && next.hessian_ridge >= 0)) {
    LOG(FATAL) << "`hessian_ridge` must be finite and at least 0. Got " << next.hessian_ridge
               << ".";
  }
  *this = next;
  return used;
}
}  // namespace xgboost::step
