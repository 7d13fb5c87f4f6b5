/**
 * Copyright 2027, XGBoost Contributors
 * \file offset_intercept.cc
 * \brief The intercept of a power-variance model where `base_score` cannot hold it.
 */
#include "offset_intercept.h"

#include <dmlc/registry.h>

#include <algorithm>  // for all_of, max
#include <cmath>      // for abs, isfinite, log
#include <utility>    // for move
#include <vector>     // for vector

#include "../common/kernel.h"    // for DispatchKernel
#include "../common/numeric.h"   // for TransformReduce
#include "../gbm/gbtree.h"       // for GBTree
#include "../step/global_sum.h"  // for GlobalSum
#include "offset_kernel.h"       // for TermsAtOffset
#include "power_variance_obj.h"  // for PowerVarianceObjective

namespace xgboost::obj {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(offset_kernel_cuda);
#endif

namespace {
constexpr char kUseKey[] = "trained_with_offset";

GradientPairPrecise SumTermsCpu(Context const* ctx, TermsAtOffset const& terms) {
  return common::TransformReduce(terms.labels.Size(), ctx->Threads(), GradientPairPrecise{}, terms);
}

void ShiftMarginsCpu(Context const* ctx, HostDeviceVector<float>* margins,
                     HostDeviceVector<float> const& shift) {
  auto values = margins->HostSpan();
  auto row = shift.ConstHostSpan();
  common::ParallelFor(values.size(), ctx->Threads(),
                      [&](std::size_t i) { values[i] += row[i % row.size()]; });
}

common::KernelRegistration<SumTermsKernel> const kSumTermsCpu{DeviceOrd::kCPU, &SumTermsCpu};
common::KernelRegistration<ShiftMarginsKernel> const kShiftMarginsCpu{DeviceOrd::kCPU,
                                                                      &ShiftMarginsCpu};

std::vector<float> FitToOffset(PowerVarianceObjective const& objective, MetaInfo const& info,
                               bst_target_t n_outputs) {
  auto const* ctx = objective.Ctx();
  auto device = ctx->IsCUDA() ? ctx->Device() : DeviceOrd::CPU();
  std::vector<double> sums(2 * n_outputs);
  for (bst_target_t k = 0; k < n_outputs && !info.base_margin_.Empty(); ++k) {
    CHECK_EQ(info.labels.Size(), info.base_margin_.Size()) << "Invalid shape of labels.";
    TermsAtOffset terms{objective.Power(), info.base_margin_.View(device).Slice(linalg::All(), k),
                        info.labels.View(device).Slice(linalg::All(), k),
                        common::MakeOptionalWeights(device, info.weights_)};
    auto sum = common::DispatchKernel<SumTermsKernel>(ctx, terms);
    sums[2 * k] = sum.GetGrad();
    sums[2 * k + 1] = sum.GetHess();
  }
  sums = step::GlobalSum(ctx, sums);

  std::vector<float> intercept;
  for (bst_target_t k = 0; k < n_outputs; ++k) {
    // Labels that are all zero start where they would without an offset. An offset that overflows
    // a double gets no intercept, and one that is invalid is for the objective to report.
    auto value = sums[2 * k] == 0 ? std::log(kRtEps) : std::log(sums[2 * k] / sums[2 * k + 1]);
    intercept.push_back(std::isfinite(value) ? value : 0.0);
  }
  return intercept;
}

/** @brief What the floor on `base_score` takes away, or nothing. */
std::vector<float> LostToFloor(LearnerModelState const& model) {
  auto margins = model.BaseScore(DeviceOrd::CPU());
  std::vector<float> lost;
  for (auto value : model.BaseScoreValue()) {
    auto gap = value > 0 ? std::log(value) - margins(lost.size()) : 0.0f;
    lost.push_back(gap < -1e-4f ? gap : 0.0f);  // Less is a device's rounding.
  }
  auto none = std::all_of(lost.cbegin(), lost.cend(), [](float gap) { return gap == 0; });
  return none ? std::vector<float>{} : lost;
}
}  // namespace

float UnfittedBaseScore(ObjFunction const& objective) {
  return dynamic_cast<PowerVarianceObjective const*>(&objective) ? 1.0f
                                                                 : ObjFunction::DefaultBaseScore();
}

void OffsetUse::CheckEvaluationSet(ObjFunction const& objective, MetaInfo const& info,
                                   std::string const& name) const {
  if (in_training_ && info.num_row_ != 0 && info.base_margin_.Empty() &&
      dynamic_cast<PowerVarianceObjective const*>(&objective)) {
    LOG(FATAL) << "The training data has a `base_margin`, but the evaluation set `" << name
               << "` has none. Give it its own (`base_margin_eval_set` in `fit`), or zeros if each "
                  "of its rows has an exposure of 1.";
  }
}

void OffsetUse::Save(Json* learner) const {
  if (in_training_) {
    (*learner)[kUseKey] = String{"1"};
  }
}

void OffsetUse::Load(Json const& learner) {
  in_training_ = get<Object const>(learner).count(kUseKey) != 0;
}

InterceptRound::InterceptRound(ObjFunction const* objective, MetaInfo const& info,
                               LearnerModelState const& model, OffsetUse const& use,
                               GradientBooster* booster, HostDeviceVector<float>* margins) {
  auto const* family = dynamic_cast<PowerVarianceObjective const*>(objective);
  if (!family) {
    return;
  }
  // An empty worker hears from the others in the first round, and assumes no change in later ones.
  has_offset_ = !info.base_margin_.Empty();
  if (booster->BoostedRounds() != 0) {
    has_offset_ = info.num_row_ == 0 ? use.InTraining() : has_offset_;
    return;
  }
  has_offset_ = step::GlobalSum(family->Ctx(), has_offset_) != 0;

  auto* trees = dynamic_cast<gbm::GBTree*>(booster);
  if (!trees) {
    return;
  }
  std::vector<float> shift;
  if (trees->GetTrainParam().process_type == TreeProcessType::kUpdate) {
    shift = trees->Intercept().folded;
  } else if (trees->GetDartParam().HasDropout()) {
    return;  // The intercept would be dropped, and rescaled, with its tree.
  } else if (!has_offset_) {
    shift = LostToFloor(model);
    floored_ = !shift.empty();
  } else if (model.boost_from_average) {
    shift = FitToOffset(*family, info, model.OutputLength());
    fitted_ = true;
  }
  if (!shift.empty()) {
    common::DispatchKernel<ShiftMarginsKernel>(family->Ctx(), margins,
                                               HostDeviceVector<float>{shift});
    intercept_ = &trees->Intercept();
    intercept_->pending = std::move(shift);
  }
}

InterceptRound::~InterceptRound() {
  if (intercept_) {
    intercept_->pending.clear();  // If the round failed.
  }
}

void InterceptRound::Finish(Context const* ctx, LearnerModelState* model, OffsetUse* use) const {
  use->in_training_ = has_offset_;
  if (fitted_) {
    // Predicting without a margin then means an offset of zero.
    auto n_outputs = model->OutputLength();
    model->SetBaseScore(ctx, std::vector<float>(n_outputs, 1.0f),
                        linalg::Zeros<float>(ctx, n_outputs));
  } else if (floored_) {
    // Other programs that read the model apply no floor, so it has to hold what is really used.
    auto values = model->BaseScoreValue();
    for (auto& value : values) {
      value = std::max(value, kRtEps);
    }
    auto margins = model->BaseScore(DeviceOrd::CPU()).Values();
    model->SetBaseScore(
        ctx, std::move(values),
        linalg::Vector<float>{
            margins.data(), margins.data() + margins.size(), {margins.size()}, ctx->Device()});
  }
}
}  // namespace xgboost::obj
