/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_obj.cc
 * \brief What the Poisson, Tweedie and Gamma objectives have in common.
 */
#include "power_variance_obj.h"

#include <algorithm>  // for max
#include <cmath>      // for isfinite, log
#include <cstddef>    // for size_t

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../common/error_msg.h"             // for Unreachable
#include "../common/pass.h"                  // for RunPass
#include "../data/base_margin.h"             // for DescribeElement
#include "power_variance_passes.h"           // for the passes
#include "row_loss.h"                        // for MakeRowLoss
#include "traits.h"                          // for ObjTraits
#include "xgboost/logging.h"                 // for CHECK_EQ, LOG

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

LossShape ShapeOf(Curvature curvature, float power) {
  LossShape shape;
  // The second derivative is (p - 1) A + (2 - p) B, which is at most twice any of the curvatures.
  shape.bound = {curvature == Curvature::kNewton ? 1.0 : 2.0, std::max(power - 1, 2 - power)};
  shape.can_stall = curvature == Curvature::kNewton;
  if (curvature == Curvature::kBounded) {
    shape.certified = {-3.0 / (3.0 - power), 3.0 / power};
  }
  return shape;
}

/**
 * @brief The best intercept for the base margin, which is log(sum A / sum B).
 *
 * Adding c to every margin multiplies A by exp((1 - p) c) and B by exp((2 - p) c), and the summed
 * gradient is zero where the two sums meet.
 */
std::vector<float> InterceptAtOffset(Context const* ctx, float power, MetaInfo const& info,
                                     bst_target_t n_outputs) {
  auto device = common::PassDevice(ctx);
  std::vector<double> sums(2 * n_outputs);
  for (bst_target_t k = 0; k < n_outputs && !info.base_margin_.Empty(); ++k) {
    CHECK_EQ(info.labels.Size(), info.base_margin_.Size()) << "Invalid shape of labels.";
    TermsAtOffset terms{power, info.base_margin_.View(device).Slice(linalg::All(), k),
                        info.labels.View(device).Slice(linalg::All(), k),
                        common::MakeOptionalWeights(device, info.weights_)};
    auto sum = common::RunPass(ctx, terms.labels.Size(), terms);
    sums[2 * k] = sum.GetGrad();
    sums[2 * k + 1] = sum.GetHess();
  }
  sums = collective::SumOverWorkers(ctx, sums);

  std::vector<float> intercept;
  for (bst_target_t k = 0; k < n_outputs; ++k) {
    // Labels that are all zero start where they would without an offset. An offset that overflows
    // a double gets no intercept, and one that is invalid is for the objective to report.
    auto value = sums[2 * k] == 0 ? std::log(kRtEps) : std::log(sums[2 * k] / sums[2 * k + 1]);
    intercept.push_back(std::isfinite(value) ? value : 0.0);
  }
  return intercept;
}
}  // namespace

ObjTraits PowerVarianceObjective::Traits() const {
  auto power = this->Power();
  ObjTraits traits;
  traits.loss = MakeRowLoss(PowerVarianceFn{{}, power}, ShapeOf(param_.curvature, power));
  traits.link = Link::kLogMean;
  traits.unit = Unit::kDispersion;
  traits.intercept_at_offset = [ctx = ctx_, power](MetaInfo const& info, bst_target_t n_outputs) {
    return InterceptAtOffset(ctx, power, info, n_outputs);
  };
  return traits;
}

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
  auto n_targets = this->Targets(info);
  out_gpair->SetDevice(common::PassDevice(ctx_));
  out_gpair->Reshape(info.num_row_, n_targets);
  if (auto* faster = common::FasterOnHost<PowerVarianceGradientKernel>(ctx_)) {
    return faster(ctx_, preds, info, n_targets, gradient, out_gpair);
  }
  data::CheckExposures(ctx_, info);
  WritePowerVarianceGradient write{gradient,
                                   common::ForReading(ctx_, preds),
                                   common::ForReading(ctx_, *info.labels.Data()),
                                   common::WeightsForReading(ctx_, info.weights_),
                                   n_targets,
                                   common::ForWriting(ctx_, out_gpair->Data(), preds.Size())};
  common::RunPass(ctx_, preds.Size(), write);
}

std::vector<bst_ulong> PowerVarianceObjective::PredTransform(HostDeviceVector<float>* io_preds,
                                                             std::vector<bst_ulong> shape) const {
  auto size = io_preds->Size();
  if (auto* faster = common::FasterOnHost<PowerVariancePredTransformKernel>(ctx_)) {
    faster(ctx_, io_preds);
  } else {
    common::RunPass(ctx_, size, Exponentiate{common::ForWriting(ctx_, io_preds, size)});
  }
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
