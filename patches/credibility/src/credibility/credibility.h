/**
 * Copyright 2027, XGBoost Contributors
 * \file credibility.h
 * \brief The `credibility` parameter, which estimates each penalty that the user left unset.
 *
 * The estimates themselves are derived in penalties.h.
 */
#ifndef XGBOOST_CREDIBILITY_CREDIBILITY_H_
#define XGBOOST_CREDIBILITY_CREDIBILITY_H_

#include <set>     // for set
#include <string>  // for string

#include "../hooks/round_hook.h"  // for RoundHook
#include "../tree/node_rule.h"    // for NodeRule

namespace xgboost::credibility {
class Credibility : public hooks::RoundHook {
 public:
  using RoundHook::RoundHook;

  [[nodiscard]] hooks::Commit Configure(Args const& args, std::set<std::string>* used) override;
  void SaveConfig(hooks::GivenParams const& given, Json* learner) const override;
  void LoadConfig(Json const& learner, hooks::GivenParams* given) override;

  /** @brief Fail if the user asked for credibility where it cannot apply. */
  void CheckRound(hooks::Round const& round) const override;
  void BeforeTrees(hooks::Round const& round, hooks::TreeGroup const& group) override;

 private:
  double strength_{1.0};
  /** @brief It is for the trees that are being grown, whose parameters point to it. */
  tree::NodeRule node_rule_;
};
}  // namespace xgboost::credibility

#endif  // XGBOOST_CREDIBILITY_CREDIBILITY_H_
