/**
 * Copyright 2027, XGBoost Contributors
 * \file offset_intercept.h
 * \brief The intercept of a power-variance model where `base_score` cannot hold it.
 *
 * Adding c to every margin multiplies A by exp((1 - p) c) and B by exp((2 - p) c), so the best
 * intercept for any offset is log(sum A / sum B). The first round is grown on margins that include
 * it, and then it is folded into that round's trees.
 */
#ifndef XGBOOST_OBJECTIVE_OFFSET_INTERCEPT_H_
#define XGBOOST_OBJECTIVE_OFFSET_INTERCEPT_H_

#include <string>  // for string

#include "xgboost/data.h"                // for MetaInfo
#include "xgboost/gbm.h"                 // for GradientBooster
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/json.h"                // for Json
#include "xgboost/learner.h"             // for LearnerModelState
#include "xgboost/objective.h"           // for ObjFunction

namespace xgboost::gbm {
struct FoldedIntercept;
}  // namespace xgboost::gbm

namespace xgboost::obj {
/** @brief The `base_score` of a model that is not to fit one, if the user gives none. */
[[nodiscard]] float UnfittedBaseScore(ObjFunction const& objective);

/** @brief Whether a power-variance model was last trained with a base margin. */
class OffsetUse {
 public:
  [[nodiscard]] bool InTraining() const { return in_training_; }
  /** @brief Refuse an evaluation set that lacks it, whose scores would mean nothing. */
  void CheckEvaluationSet(ObjFunction const& objective, MetaInfo const& info,
                          std::string const& name) const;

  // These take the learner's object, of a model or of a configuration.
  void Save(Json* learner) const;
  void Load(Json const& learner);

 private:
  friend class InterceptRound;
  bool in_training_{false};
};

/** @brief Lives for one round. Only a model's first round has anything to fold. */
class InterceptRound {
 public:
  /**
   * @param objective Null for a custom objective.
   * @param margins   The margins that the round starts from, to which the intercept is added.
   */
  InterceptRound(ObjFunction const* objective, MetaInfo const& info, LearnerModelState const& model,
                 OffsetUse const& use, GradientBooster* booster, HostDeviceVector<float>* margins);
  ~InterceptRound();
  InterceptRound(InterceptRound const&) = delete;
  InterceptRound& operator=(InterceptRound const&) = delete;

  /** @brief Whether the margins were shifted. */
  [[nodiscard]] bool Folds() const { return intercept_ != nullptr; }
  /** @brief Call once the round is in the model. */
  void Finish(Context const* ctx, LearnerModelState* model, OffsetUse* use) const;

 private:
  gbm::FoldedIntercept* intercept_{nullptr};
  bool has_offset_{false};
  bool fitted_{false};
  bool floored_{false};
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_OFFSET_INTERCEPT_H_
