/**
 * Copyright 2027, XGBoost Contributors
 * \file hessian_ridge.cc
 * \brief The `hessian_ridge` parameter.
 */
#include "hessian_ridge.h"

#include <dmlc/registry.h>

#include <cmath>  // for isfinite

#include "../common/pass.h"  // for RunPass
#include "../hooks/round.h"  // for Round

namespace xgboost::step {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(hessian_ridge_cuda);
#endif

struct RidgeParam : public XGBoostParameter<RidgeParam> {
  float hessian_ridge{0.0f};

  DMLC_DECLARE_PARAMETER(RidgeParam) {
    DMLC_DECLARE_FIELD(hessian_ridge)
        .set_default(0.0f)
        .describe("Added to the curvature of each row, times the row's weight.");
  }
};
DMLC_REGISTER_PARAMETER(RidgeParam);

namespace {
constexpr char kSection[] = "step_control_param";

RidgeParam AsParam(float ridge) {
  auto param = hooks::Updated(RidgeParam{}, {});
  param.hessian_ridge = ridge;
  return param;
}

float Checked(RidgeParam const& param) {
  if (!(std::isfinite(param.hessian_ridge) && param.hessian_ridge >= 0)) {
    LOG(FATAL) << "`hessian_ridge` must be finite and at least 0. Got " << param.hessian_ridge
               << ".";
  }
  return param.hessian_ridge;
}
}  // namespace

hooks::Commit HessianRidge::Configure(Args const& args, std::set<std::string>* used) {
  return [this, ridge = Checked(hooks::Updated(AsParam(ridge_), args, used))] { ridge_ = ridge; };
}

void HessianRidge::SaveConfig(hooks::GivenParams const&, Json* learner) const {
  hooks::SaveSection(kSection, hooks::ValuesOf(AsParam(ridge_)), learner);
}

void HessianRidge::LoadConfig(Json const& learner, hooks::GivenParams*) {
  ridge_ = Checked(hooks::Updated(RidgeParam{}, hooks::LoadSection(kSection, learner)));
}

void HessianRidge::AfterGradient(hooks::Round* round) {
  if (ridge_ == 0) {
    return;
  }
  auto const* ctx = round->ctx;
  auto& gpair = round->gradient->gpair;
  HostDeviceVector<bst_group_t> const groups{round->Info().group_ptr_};
  AddRidge add{common::ForWriting(ctx, gpair.Data(), gpair.Size()),
               gpair.Shape(1),
               ridge_,
               common::WeightsForReading(ctx, round->Info().weights_),
               {common::ForReading(ctx, groups), groups.Size()}};
  common::RunPass(ctx, gpair.Shape(0), add);
}
}  // namespace xgboost::step
