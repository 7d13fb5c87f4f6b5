/**
 * Copyright 2027, XGBoost Contributors
 * \file param.h
 * \brief The parameters of step control.
 */
#ifndef XGBOOST_STEP_PARAM_H_
#define XGBOOST_STEP_PARAM_H_

#include <set>     // for set
#include <string>  // for string

#include "xgboost/base.h"       // for Args
#include "xgboost/parameter.h"  // for XGBoostParameter

namespace xgboost::step {
enum class Mode : int { kGuard = 0, kNone = 1, kAicn = 2, kAdaAicn = 3 };
enum class Scope : int { kTree = 0, kLeaf = 1 };
}  // namespace xgboost::step

DECLARE_FIELD_ENUM_CLASS(xgboost::step::Mode);
DECLARE_FIELD_ENUM_CLASS(xgboost::step::Scope);

namespace xgboost::step {
struct StepParam : public XGBoostParameter<StepParam> {
  Mode step_control;
  Scope step_scope;
  double cubic_constant;
  float hessian_ridge;

  DMLC_DECLARE_PARAMETER(StepParam) {
    DMLC_DECLARE_FIELD(step_control)
        .set_default(Mode::kGuard)
        .add_enum("guard", Mode::kGuard)
        .add_enum("none", Mode::kNone)
        .add_enum("aicn", Mode::kAicn)
        .add_enum("ada_aicn", Mode::kAdaAicn)
        .describe("How the trees of a round are scaled once they are grown.");
    DMLC_DECLARE_FIELD(step_scope)
        .set_default(Scope::kTree)
        .add_enum("tree", Scope::kTree)
        .add_enum("leaf", Scope::kLeaf)
        .describe("Whether AICN takes one factor for the round, or one for each leaf.");
    DMLC_DECLARE_FIELD(cubic_constant)
        .set_default(10.0)
        .describe("The constant C of AICN, and its first value in the adaptive rule.");
    DMLC_DECLARE_FIELD(hessian_ridge)
        .set_default(0.0f)
        .describe("Added to the curvature of each row, times the row's weight.");
  }

  /** @brief Take all of the values in `args` or, if one is bad, none. Returns the names used. */
  std::set<std::string> Configure(Args const& args);
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_PARAM_H_
