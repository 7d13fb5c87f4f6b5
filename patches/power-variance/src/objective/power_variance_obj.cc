/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_obj.cc
 * \brief What the Poisson, Tweedie and Gamma objectives have in common.
 */
#include "power_variance_obj.h"

#include <algorithm>  // for max
#include <cstddef>    // for size_t

#include "../common/error_msg.h"  // for Unreachable
#include "../common/kernel.h"     // for DispatchKernel
#include "../data/base_margin.h"  // for DescribeElement
#include "xgboost/logging.h"      // for CHECK_EQ, LOG

namespace xgboost::obj {
namespace {
/** @brief The share c of A in the curvature; see power_variance.h. */
float ShareOfA(Curvature curvature, float power) {
  switch (curvature) {
    case Curvature::kBounded:
      return power / 3.0f;
    case Curvature::kNewton:
      return power - 1.0f;
    case Curvature::kHalley:
      return 0.5f;
  }
  error::Unreachable();
  return 0.0f;
}
}  // namespace

bst_target_t PowerVarianceObjective::Targets(MetaInfo const& info) const {
  return std::max(std::size_t{1}, info.labels.Shape(1));
}

void PowerVarianceObjective::InitEstimation(MetaInfo const& info,
                                            linalg::Vector<float>* base_score) const {
  // An intercept fitted to bad labels would outlive the error.
  this->CheckLabels(info);
  FitInterceptGlmLike::InitEstimation(info, base_score);
}

void PowerVarianceObjective::GetGradient(HostDeviceVector<float> const& preds, MetaInfo const& info,
                                         std::int32_t iter,
                                         linalg::Matrix<GradientPair>* out_gpair) {
  CheckInitInputs(info);
  CHECK_EQ(info.labels.Size(), preds.Size()) << "Invalid shape of labels.";
  if (iter == 0) {
    this->CheckLabels(info);
  }
  PowerVarianceGradient gradient{this->Power(), ShareOfA(param_.curvature, this->Power())};
  common::DispatchKernel<PowerVarianceGradientKernel>(ctx_, preds, info, this->Targets(info),
                                                      gradient, out_gpair);
}

std::vector<bst_ulong> PowerVarianceObjective::PredTransform(HostDeviceVector<float>* io_preds,
                                                             std::vector<bst_ulong> shape) const {
  common::DispatchKernel<PowerVariancePredTransformKernel>(ctx_, io_preds,
                                                           PowerVariancePredTransform{});
  return shape;
}

void PowerVarianceObjective::ReportBadLabel(MetaInfo const& info,
                                            std::function<bool(float)> const& check,
                                            char const* message) {
  auto labels = info.labels.Data()->ConstHostSpan();
  auto offsets = info.base_margin_.Data()->ConstHostSpan();
  for (std::size_t i = 0; i < labels.size(); ++i) {
    // With no exposure, zero is the only possible label, even for Gamma.
    auto unexposed = offsets.size() == labels.size() && offsets[i] == -common::simd::kInf;
    if (!check(labels[i]) && !(unexposed && labels[i] == 0.0f)) {
      LOG(FATAL) << message << " Found " << data::DescribeElement(info.labels, i) << ".";
    }
  }
}
}  // namespace xgboost::obj
