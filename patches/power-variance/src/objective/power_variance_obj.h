/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_obj.h
 * \brief What the Poisson, Tweedie and Gamma objectives have in common.
 */
#ifndef XGBOOST_OBJECTIVE_POWER_VARIANCE_OBJ_H_
#define XGBOOST_OBJECTIVE_POWER_VARIANCE_OBJ_H_

#include <cstdint>     // for int32_t
#include <functional>  // for function
#include <optional>    // for optional
#include <set>         // for set
#include <string>      // for string
#include <vector>      // for vector

#include "curvature.h"              // for CurvatureParam
#include "elementwise_objective.h"  // for elementwise kernels
#include "init_estimation.h"        // for FitInterceptGlmLike

namespace xgboost::obj {
/** @brief A member of the family supplies its power, label check, intercept link and metric. */
class PowerVarianceObjective : public FitInterceptGlmLike {
 public:
  std::set<std::string> Configure(Args const& args) override { return param_.Configure(args); }
  void SaveConfig(Json* p_out) const override { param_.Save(p_out); }
  void LoadConfig(Json const& in) override { param_.Load(in); }

  [[nodiscard]] ObjInfo Task() const override { return ObjInfo::kRegression; }
  [[nodiscard]] bst_target_t Targets(MetaInfo const& info) const override;
  [[nodiscard]] std::optional<Curvature> GetCurvature() const override { return param_.curvature; }
  [[nodiscard]] ObjTraits Traits() const override;
  void CheckLabels(MetaInfo const& info) const override = 0;

  void InitEstimation(MetaInfo const& info, linalg::Vector<float>* base_score) const override;
  void GetGradient(HostDeviceVector<float> const& preds, MetaInfo const& info, std::int32_t iter,
                   linalg::Matrix<GradientPair>* out_gpair) override;
  std::vector<bst_ulong> PredTransform(HostDeviceVector<float>* io_preds,
                                       std::vector<bst_ulong> shape) const override;

 protected:
  [[nodiscard]] virtual float Power() const = 0;

  /** @brief Fail with `message` and the first label that `check` rejects, if there is one. */
  template <typename CheckFn>
  void RequireLabels(MetaInfo const& info, CheckFn check, char const* message) const {
    if (!common::DispatchKernel<elementwise::ValidationKernel<CheckFn>>(ctx_, info.labels, check)) {
      ReportBadLabel(info, check, message);
    }
  }

 private:
  static void ReportBadLabel(MetaInfo const& info, std::function<bool(float)> const& check,
                             char const* message);

  CurvatureParam param_;
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_POWER_VARIANCE_OBJ_H_
