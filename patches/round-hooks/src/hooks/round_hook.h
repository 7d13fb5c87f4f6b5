/**
 * Copyright 2027, XGBoost Contributors
 * \file round_hook.h
 * \brief The interface through which a feature takes part in training.
 */
#ifndef XGBOOST_HOOKS_ROUND_HOOK_H_
#define XGBOOST_HOOKS_ROUND_HOOK_H_

#include <set>     // for set
#include <string>  // for string
#include <vector>  // for vector

#include "settings.h"           // for Commit, GivenParams
#include "xgboost/base.h"       // for Args, bst_layer_t
#include "xgboost/data.h"       // for MetaInfo
#include "xgboost/json.h"       // for Json
#include "xgboost/objective.h"  // for ObjFunction

namespace xgboost::hooks {
class NewTrees;
class RoundHooks;
struct Round;
struct TreeGroup;

/**
 * @brief A feature that has settings and state of its own, and acts at fixed points of a round.
 *
 * A hook is a member of the learner, and overrides only what it needs. At each point, the hooks are
 * called in the order in which they were constructed. Any call may throw, so a hook changes what it
 * saves with the model only in `AfterRound`.
 */
class RoundHook {
 public:
  /** @brief Join the list, which has to outlive the hook's use. */
  explicit RoundHook(RoundHooks* hooks);
  RoundHook(RoundHook const&) = delete;
  RoundHook& operator=(RoundHook const&) = delete;
  virtual ~RoundHook() = default;

  /** @brief Check the values in `args`, and add the names that were recognised to `used`. */
  [[nodiscard]] virtual Commit Configure(Args const& /*args*/, std::set<std::string>* /*used*/) {
    return [] {};
  }
  // These take the learner's object. They use keys that earlier versions ignore.
  virtual void SaveConfig(GivenParams const&, Json* /*learner*/) const {}
  virtual void LoadConfig(Json const& /*learner*/, GivenParams*) {}
  virtual void SaveModel(Json* /*learner*/) const {}
  virtual void LoadModel(Json const& /*learner*/) {}
  /** @brief Save what `LoadModel` should see in a slice that starts at the round `begin`. */
  virtual void SaveSlice(bst_layer_t /*begin*/, Json* /*learner*/) const {}

  /** @brief Refuse a round before anything has changed. The model may not be initialised yet. */
  virtual void CheckRound(Round const&) const {}
  /** @brief The margins are known. It is skipped if the caller brings the gradient, as is the next.
   */
  virtual void BeforeGradient(Round*) {}
  /** @brief Write the round's gradient and return true, or return false to leave that to others. */
  virtual bool SupplyGradient(Round*) { return false; }
  /** @brief The gradient is known, and may be changed. */
  virtual void AfterGradient(Round*) {}
  /** @brief The trees of one output group are about to be grown. */
  virtual void BeforeTrees(Round const&, TreeGroup const&) {}
  /** @brief All trees are grown. It is called only if some hook has set `Round::edits_trees`. */
  virtual void AfterTrees(Round const&, NewTrees*) {}
  /** @brief The round is part of the model. */
  virtual void AfterRound(Round const&) {}

  /** @brief Refuse an evaluation set whose scores would mean nothing. */
  virtual void CheckEvaluationSet(ObjFunction const&, MetaInfo const&,
                                  std::string const& /*name*/) const {}
};

/** @brief The hooks of one learner. Each function here calls the one of its name on all of them. */
class RoundHooks {
 public:
  [[nodiscard]] Commit Configure(Args const& args, std::set<std::string>* used);
  void SaveConfig(Json* learner) const;
  void LoadConfig(Json const& learner);
  void SaveModel(Json* learner) const;
  void LoadModel(Json const& learner);
  /** @brief Give the hooks of a slice their state. */
  void Slice(bst_layer_t begin, RoundHooks* out) const;
  void CheckEvaluationSet(ObjFunction const& objective, MetaInfo const& info,
                          std::string const& name) const;

  [[nodiscard]] std::vector<RoundHook*> const& All() const { return hooks_; }
  [[nodiscard]] GivenParams const& Given() const { return given_; }

 private:
  friend class RoundHook;
  std::vector<RoundHook*> hooks_;
  GivenParams given_;
};
}  // namespace xgboost::hooks

#endif  // XGBOOST_HOOKS_ROUND_HOOK_H_
