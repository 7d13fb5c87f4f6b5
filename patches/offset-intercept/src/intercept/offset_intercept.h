/**
 * Copyright 2027, XGBoost Contributors
 * \file offset_intercept.h
 * \brief The intercept of a log-link model, where `base_score` cannot hold it.
 *
 * A base margin replaces `base_score`, and a log-link `base_score` is floored at 1e-6. Neither can
 * change without changing what saved models predict. So the first round is grown on margins that
 * include the right intercept, which is then folded into the leaves of each output's first tree.
 * That means the same to every version. The value is also saved, so that `process_type=update` can
 * keep it.
 */
#ifndef XGBOOST_INTERCEPT_OFFSET_INTERCEPT_H_
#define XGBOOST_INTERCEPT_OFFSET_INTERCEPT_H_

#include <cstddef>  // for size_t
#include <string>   // for string
#include <vector>   // for vector

#include "../hooks/round_hook.h"         // for RoundHook
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/learner.h"             // for LearnerModelState

namespace xgboost::intercept {
/** @brief The `base_score` of a model that is not to fit one, if the user gives none. */
[[nodiscard]] float UnfittedBaseScore(ObjFunction const& objective);

/** @brief A pass that copies row-major margins, and adds each output's shift to them. */
struct ShiftMargins {
  float const* margins;
  float const* shift;
  std::size_t n_outputs;
  float* out;
  XGBOOST_DEVICE void operator()(std::size_t i) const {
    out[i] = margins[i] + shift[i % n_outputs];
  }
};

/** @brief It has to come after any hook that scales trees, since the intercept is not a step. */
class OffsetIntercept : public hooks::RoundHook {
 public:
  OffsetIntercept(hooks::RoundHooks* hooks, LearnerModelState const* model)
      : RoundHook{hooks}, model_{model} {}

  void SaveConfig(hooks::GivenParams const&, Json* learner) const override;
  void LoadConfig(Json const& learner, hooks::GivenParams*) override;
  void SaveModel(Json* learner) const override;
  void LoadModel(Json const& learner) override;
  void SaveSlice(bst_layer_t begin, Json* learner) const override;

  void BeforeGradient(hooks::Round* round) override;
  void BeforeTrees(hooks::Round const& round, hooks::TreeGroup const& group) override;
  void AfterTrees(hooks::Round const& round, hooks::NewTrees* trees) override;
  void AfterRound(hooks::Round const& round) override;
  /** @brief Refuse one that lacks the base margin that training had. */
  void CheckEvaluationSet(ObjFunction const& objective, MetaInfo const& info,
                          std::string const& name) const override;

 private:
  /** @brief Why the first round's margins are shifted. */
  enum class Reason { kNone, kFittedToOffset, kLostToFloor, kKeptForUpdate };

  /** @brief What the round in progress has found. It is valid only during that round. */
  struct Pending {
    bool has_offset{false};
    Reason reason{Reason::kNone};
    std::vector<float> shift;
    HostDeviceVector<float> const* unshifted{nullptr};
    HostDeviceVector<float> shifted{};
  };

  void ChooseShift(hooks::Round const& round);

  LearnerModelState const* model_;
  /** @brief Whether a log-link model was last trained with a base margin. */
  bool trained_with_offset_{false};
  /** @brief For each output, the margin that is in the first tree. It is empty if there is none. */
  std::vector<float> folded_;
  Pending pending_;
};
}  // namespace xgboost::intercept

#endif  // XGBOOST_INTERCEPT_OFFSET_INTERCEPT_H_
