/**
 * Copyright 2027, XGBoost Contributors
 * \file offset_intercept.cc
 * \brief The intercept of a log-link model, where `base_score` cannot hold it.
 */
#include "offset_intercept.h"

#include <dmlc/registry.h>

#include <algorithm>  // for all_of, max
#include <cmath>      // for log
#include <sstream>    // for stringstream
#include <utility>    // for exchange, move

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../common/param_array.h"           // for ParamArray
#include "../common/pass.h"                  // for RunPass
#include "../hooks/new_trees.h"              // for AddToLeaves, NewTrees
#include "../hooks/round.h"                  // for Round

namespace xgboost::intercept {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(offset_intercept_cuda);
#endif

namespace {
constexpr char kOffsetKey[] = "trained_with_offset";
constexpr char kBoosterKey[] = "gradient_booster";
constexpr char kFoldedKey[] = "folded_intercept";
// The host and the device may round a logarithm differently, but never by this much.
constexpr float kLeastRealGap = 1e-4f;

/** @brief Whether no earlier tree is left, as after the learner has replaced its booster. */
bool StartsAModel(hooks::Round const& round) {
  return round.is_first && !round.booster_traits.rewrites_trees;
}

/** @brief What the floor on `base_score` takes from each margin. It is empty if that is nothing. */
std::vector<float> LostToFloor(LearnerModelState const& model) {
  auto margins = model.BaseScore(DeviceOrd::CPU());
  std::vector<float> lost;
  for (auto value : model.BaseScoreValue()) {
    auto gap = value > 0 ? std::log(value) - margins(lost.size()) : 0.0f;
    lost.push_back(gap < -kLeastRealGap ? gap : 0.0f);
  }
  auto none = std::all_of(lost.cbegin(), lost.cend(), [](float gap) { return gap == 0; });
  return none ? std::vector<float>{} : lost;
}

/** @brief Other programs that read the model apply no floor, so save the value that is in use. */
void SaveFlooredBaseScore(Context const* ctx, LearnerModelState* model) {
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
}  // namespace

float UnfittedBaseScore(ObjFunction const& objective) {
  return objective.Traits().link == obj::Link::kLogMean ? 1.0f : ObjFunction::DefaultBaseScore();
}

void OffsetIntercept::SaveConfig(hooks::GivenParams const&, Json* learner) const {
  if (trained_with_offset_) {
    (*learner)[kOffsetKey] = String{"1"};
  }
}

void OffsetIntercept::LoadConfig(Json const& learner, hooks::GivenParams*) {
  trained_with_offset_ = hooks::HasKey(learner, kOffsetKey);
}

void OffsetIntercept::SaveModel(Json* learner) const {
  this->SaveConfig({}, learner);
  this->SaveSlice(0, learner);
}

void OffsetIntercept::LoadModel(Json const& learner) {
  this->LoadConfig(learner, nullptr);
  folded_.clear();
  if (hooks::HasKey(learner[kBoosterKey], kFoldedKey)) {
    std::stringstream text{get<String const>(learner[kBoosterKey][kFoldedKey])};
    common::ParamArray<float> values{kFoldedKey};
    CHECK(text >> values && values.size() == model_->OutputLength())
        << "Invalid `" << kFoldedKey << "` in the model.";
    folded_ = values.Get();
  }
}

void OffsetIntercept::SaveSlice(bst_layer_t begin, Json* learner) const {
  if (begin == 0 && !folded_.empty()) {
    std::stringstream text;
    text << common::ParamArray<float>{kFoldedKey, folded_};
    (*learner)[kBoosterKey][kFoldedKey] = text.str();
  }
}

void OffsetIntercept::ChooseShift(hooks::Round const& round) {
  auto const& booster = round.booster_traits;
  if (booster.rewrites_trees) {
    pending_.reason = Reason::kKeptForUpdate;
    pending_.shift = folded_;
  } else if (!booster.tree_param || booster.has_dropout) {
    return;  // Either there is no tree, or the intercept would be dropped and rescaled with it.
  } else if (!pending_.has_offset) {
    pending_.reason = Reason::kLostToFloor;
    pending_.shift = LostToFloor(*round.model);
  } else if (round.model->boost_from_average && round.traits.intercept_at_offset) {
    pending_.reason = Reason::kFittedToOffset;
    pending_.shift = round.traits.intercept_at_offset(round.Info(), round.model->OutputLength());
  }
}

void OffsetIntercept::BeforeGradient(hooks::Round* round) {
  pending_ = {};
  round->trees_hold_intercept = !folded_.empty() && !StartsAModel(*round);
  if (round->traits.link != obj::Link::kLogMean) {
    return;
  }
  // An empty worker hears from the others in the first round, and assumes no change in later ones.
  auto const* ctx = round->ctx;
  auto has_offset = !round->Info().base_margin_.Empty();
  if (!round->is_first) {
    pending_.has_offset = round->Info().num_row_ == 0 ? trained_with_offset_ : has_offset;
    return;
  }
  pending_.has_offset = collective::SumOverWorkers(ctx, has_offset) != 0;

  this->ChooseShift(*round);
  if (pending_.shift.empty()) {
    return;
  }
  auto size = round->margins->Size();
  HostDeviceVector<float> const shift{pending_.shift};
  common::RunPass(
      ctx, size,
      ShiftMargins{common::ForReading(ctx, *round->margins), common::ForReading(ctx, shift),
                   shift.Size(), common::ForWriting(ctx, &pending_.shifted, size)});
  pending_.unshifted = std::exchange(round->margins, &pending_.shifted);
  round->edits_trees = true;
}

void OffsetIntercept::BeforeTrees(hooks::Round const& round, hooks::TreeGroup const& group) {
  // An updater rewrites a tree as a step from the margins, which now include the intercept.
  if (round.margins_are_shifted && pending_.reason == Reason::kKeptForUpdate) {
    hooks::AddToLeaves(pending_.shift, -1.0f, group.index, group.trees.front());
  }
}

void OffsetIntercept::AfterTrees(hooks::Round const& round, hooks::NewTrees* trees) {
  if (round.margins_are_shifted) {
    trees->Absorb(pending_.shift, *pending_.unshifted);
  }
}

void OffsetIntercept::AfterRound(hooks::Round const& round) {
  if (StartsAModel(round)) {
    folded_.clear();
  }
  if (!round.margins) {
    return;
  }
  auto done = std::exchange(pending_, {});
  trained_with_offset_ = done.has_offset;
  if (done.shift.empty()) {
    return;
  }
  folded_ = done.shift;
  if (done.reason == Reason::kFittedToOffset) {
    // Predicting without a margin then means an offset of zero.
    round.model->SetBaseScore(round.ctx, std::vector<float>(folded_.size(), 1.0f),
                              linalg::Zeros<float>(round.ctx, folded_.size()));
  } else if (done.reason == Reason::kLostToFloor) {
    SaveFlooredBaseScore(round.ctx, round.model);
  }
}

void OffsetIntercept::CheckEvaluationSet(ObjFunction const& objective, MetaInfo const& info,
                                         std::string const& name) const {
  if (trained_with_offset_ && info.num_row_ != 0 && info.base_margin_.Empty() &&
      objective.Traits().link == obj::Link::kLogMean) {
    LOG(FATAL) << "The training data has a `base_margin`, but the evaluation set `" << name
               << "` has none. Give it its own (`base_margin_eval_set` in `fit`), or zeros if each "
                  "of its rows has an exposure of 1.";
  }
}
}  // namespace xgboost::intercept
