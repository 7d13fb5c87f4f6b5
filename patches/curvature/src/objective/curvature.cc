/**
 * Copyright 2027, XGBoost Contributors
 * \file curvature.cc
 * \brief The `curvature` parameter.
 */
#include "curvature.h"

#include <memory>  // for unique_ptr

#include "xgboost/logging.h"  // for LOG

namespace xgboost::obj {
DMLC_REGISTER_PARAMETER(CurvatureParam);

namespace {
constexpr char kConfigKey[] = "curvature_param";
}  // namespace

std::set<std::string> CurvatureParam::Configure(Args const& args) {
  try {
    return UpdateAndGetUsedParameters(this, args);
  } catch (dmlc::ParamError const& error) {
    // The message lists the valid choices, but does not name the parameter.
    throw dmlc::ParamError{std::string{"Invalid `curvature`. "} + error.what()};
  }
}

void CurvatureParam::Save(Json* objective) const {
  // Leaving the default out keeps such models identical to those of earlier versions.
  if (curvature != Curvature::kBounded) {
    (*objective)[kConfigKey] = ToJson(*this);
  }
}

void CurvatureParam::Load(Json const& objective) {
  curvature = Curvature::kBounded;
  auto const& fields = get<Object const>(objective);
  if (auto it = fields.find(kConfigKey); it != fields.cend()) {
    FromJson(it->second, this);
  }
}

void CheckCurvatureApplies(Context const* ctx, std::string objective, Args const& args) {
  Args request;
  for (auto const& [key, value] : args) {
    if (key == "curvature") {
      request = {{key, value}};
    } else if (key == "objective") {
      objective = value;
    }
  }
  if (request.empty()) {
    return;
  }
  // Asking a spare objective leaves the model untouched if the answer is no.
  if (!objective.empty()) {
    std::unique_ptr<ObjFunction> spare{ObjFunction::Create(objective, ctx)};
    if (spare->GetCurvature()) {
      spare->Configure(request);
      return;
    }
  }
  LOG(FATAL) << "`curvature=" << request.front().second << "` does not apply to "
             << (objective.empty() ? "the default objective" : "`" + objective + "`")
             << ", which has no choice of curvature.";
}

void CheckCurvatureUnset(ObjFunction const& objective) {
  if (objective.GetCurvature().value_or(Curvature::kBounded) != Curvature::kBounded) {
    LOG(FATAL) << "`curvature` does not apply to a custom objective, which brings its own. "
                  "Set it back to `bounded`.";
  }
}
}  // namespace xgboost::obj
