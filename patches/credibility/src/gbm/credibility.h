/**
 * Copyright 2027, XGBoost Contributors
 * \file credibility.h
 * \brief The `credibility` parameter: gives each penalty left unset its estimate; see penalties.h.
 */
#ifndef XGBOOST_GBM_CREDIBILITY_H_
#define XGBOOST_GBM_CREDIBILITY_H_

#include <array>   // for array
#include <set>     // for set
#include <string>  // for string

#include "../common/utils.h"             // for Cleanup
#include "xgboost/base.h"                // for Args
#include "xgboost/gbm.h"                 // for GradientBooster
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/json.h"                // for Json
#include "xgboost/learner.h"             // for LearnerModelState
#include "xgboost/objective.h"           // for ObjFunction

namespace xgboost::gbm {
class Credibility {
 public:
  /** @return The names consumed. */
  std::set<std::string> Configure(Args const& args);
  // Each of these takes the learner's object, and uses a key that earlier versions ignore.
  void SaveConfig(Json* learner) const;
  void LoadConfig(Json const& learner);

  /**
   * @brief Fail if the user asked for credibility where it cannot apply.
   *
   * @param objective Null for a custom objective.
   */
  void CheckApplies(ObjFunction const* objective, GradientBooster const& booster) const;

  /** @brief Regularise the trees that `booster` grows at `margins`, while the result lives. */
  [[nodiscard]] common::Cleanup Attach(ObjFunction const* objective, MetaInfo const& info,
                                       LearnerModelState const& model,
                                       HostDeviceVector<float> const& margins,
                                       GradientBooster* booster) const;

 private:
  double strength_{1.0};
  /** @brief Whether the user set `credibility`, even to its default. */
  bool requested_{false};
  /** @brief The same for each penalty. A saved configuration has values for all of them. */
  std::array<bool, 3> given_{};
};
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_CREDIBILITY_H_
