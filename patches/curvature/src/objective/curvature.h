/**
 * Copyright 2027, XGBoost Contributors
 * \file curvature.h
 * \brief The `curvature` parameter, which chooses what an objective gives as its Hessian.
 */
#ifndef XGBOOST_OBJECTIVE_CURVATURE_H_
#define XGBOOST_OBJECTIVE_CURVATURE_H_

#include <set>     // for set
#include <string>  // for string

#include "xgboost/base.h"       // for Args
#include "xgboost/context.h"    // for Context
#include "xgboost/json.h"       // for Json
#include "xgboost/objective.h"  // for ObjFunction
#include "xgboost/parameter.h"  // for XGBoostParameter

namespace xgboost::obj {
enum class Curvature : int {
  kBounded = 0,  // Keeps the step of a leaf within a fixed range.
  kNewton = 1,   // The exact second derivative.
  kHalley = 2,   // Matches the step of a leaf to its best one through second order.
};
}  // namespace xgboost::obj

DECLARE_FIELD_ENUM_CLASS(xgboost::obj::Curvature);

namespace xgboost::obj {
struct CurvatureParam : public XGBoostParameter<CurvatureParam> {
  Curvature curvature{Curvature::kBounded};

  DMLC_DECLARE_PARAMETER(CurvatureParam) {
    DMLC_DECLARE_FIELD(curvature)
        .set_default(Curvature::kBounded)
        .add_enum("bounded", Curvature::kBounded)
        .add_enum("newton", Curvature::kNewton)
        .add_enum("halley", Curvature::kHalley)
        .describe("What the objective reports as its second derivative.");
  }

  /** @brief Take the values in `args`, and return the names that were recognised. */
  std::set<std::string> Configure(Args const& args);
  /** @brief Add to an objective's configuration, under a key that earlier versions ignore. */
  void Save(Json* objective) const;
  void Load(Json const& objective);
};

/**
 * @brief Refuse `args` if they ask for a curvature that the objective does not have.
 *
 * @param objective The objective in use, which `args` may replace.
 */
void CheckCurvatureApplies(Context const* ctx, std::string objective, Args const& args);

/** @brief Refuse to go on with the caller's own gradients if a curvature was asked for. */
void CheckCurvatureUnset(ObjFunction const& objective);
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_CURVATURE_H_
