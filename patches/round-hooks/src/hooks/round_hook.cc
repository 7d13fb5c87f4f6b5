/**
 * Copyright 2027, XGBoost Contributors
 * \file round_hook.cc
 * \brief The list of a learner's hooks.
 */
#include "round_hook.h"

#include <utility>  // for move

namespace xgboost::hooks {
RoundHook::RoundHook(RoundHooks* hooks) { hooks->hooks_.push_back(this); }

Commit RoundHooks::Configure(Args const& args, std::set<std::string>* used) {
  std::vector<Commit> commits;
  for (auto* hook : hooks_) {
    commits.push_back(hook->Configure(args, used));
  }
  return [this, args, commits = std::move(commits)] {
    for (auto const& commit : commits) {
      commit();
    }
    for (auto const& arg : args) {
      given_.Set(arg.first);
    }
  };
}

void RoundHooks::SaveConfig(Json* learner) const {
  for (auto* hook : hooks_) {
    hook->SaveConfig(given_, learner);
  }
}

void RoundHooks::LoadConfig(Json const& learner) {
  given_ = {};
  for (auto* hook : hooks_) {
    hook->LoadConfig(learner, &given_);
  }
}

void RoundHooks::SaveModel(Json* learner) const {
  for (auto* hook : hooks_) {
    hook->SaveModel(learner);
  }
}

void RoundHooks::LoadModel(Json const& learner) {
  for (auto* hook : hooks_) {
    hook->LoadModel(learner);
  }
}

void RoundHooks::Slice(bst_layer_t begin, RoundHooks* out) const {
  Json learner{Object{}};
  learner["gradient_booster"] = Object{};
  for (auto* hook : hooks_) {
    hook->SaveSlice(begin, &learner);
  }
  out->LoadModel(learner);
}

void RoundHooks::CheckEvaluationSet(ObjFunction const& objective, MetaInfo const& info,
                                    std::string const& name) const {
  for (auto* hook : hooks_) {
    hook->CheckEvaluationSet(objective, info, name);
  }
}
}  // namespace xgboost::hooks
