/**
 * Copyright 2027, XGBoost Contributors
 * \file round.cc
 * \brief The order in which a round calls its hooks.
 */
#include "round.h"

#include <algorithm>  // for none_of
#include <utility>    // for move

namespace xgboost::hooks {
Round::Round(Context const* ctx, RoundHooks const* hooks, ObjFunction* objective,
             GradientBooster* booster, LearnerModelState* model, std::shared_ptr<DMatrix> train,
             std::int32_t iter)
    : ctx{ctx},
      objective{objective},
      traits{objective ? objective->Traits() : obj::ObjTraits{}},
      booster_traits{booster->Traits()},
      model{model},
      train{std::move(train)},
      iter{iter},
      is_first{booster->BoostedRounds() == 0},
      hooks_{hooks},
      booster_{booster} {
  for (auto* hook : hooks_->All()) {
    hook->CheckRound(*this);
  }
}

void Round::GetGradient(HostDeviceVector<float> const& model_margins, GradientContainer* out) {
  margins = &model_margins;
  gradient = out;
  for (auto* hook : hooks_->All()) {
    hook->BeforeGradient(this);
  }
  margins_are_shifted = margins != &model_margins;
  auto const& hooks = hooks_->All();
  auto supplies = [this](RoundHook* hook) { return hook->SupplyGradient(this); };
  if (std::none_of(hooks.cbegin(), hooks.cend(), supplies)) {
    out->gpair.Reshape(this->Info().num_row_, model->OutputLength());
    objective->GetGradient(*margins, this->Info(), iter, &out->gpair);
  }
}

void Round::SetGradient(GradientContainer* given) { gradient = given; }

void Round::Boost() {
  for (auto* hook : hooks_->All()) {
    hook->AfterGradient(this);
  }
  booster_->BoostRound(*this);
  for (auto* hook : hooks_->All()) {
    hook->AfterRound(*this);
  }
}

void Round::BeforeTrees(TreeGroup const& group) const {
  for (auto* hook : hooks_->All()) {
    hook->BeforeTrees(*this, group);
  }
}

void Round::AfterTrees(NewTrees* trees) const {
  for (auto* hook : hooks_->All()) {
    hook->AfterTrees(*this, trees);
  }
}
}  // namespace xgboost::hooks
