/**
 * Copyright 2027, XGBoost Contributors
 * \file step_control.h
 * \brief Scales the trees of each round once they are grown, so that training cannot diverge.
 */
#ifndef XGBOOST_STEP_STEP_CONTROL_H_
#define XGBOOST_STEP_STEP_CONTROL_H_

#include <cstdint>  // for uint64_t
#include <limits>   // for numeric_limits
#include <memory>   // for weak_ptr
#include <set>      // for set
#include <string>   // for string
#include <utility>  // for exchange
#include <vector>   // for vector

#include "guard.h"             // for Step
#include "param.h"             // for StepParam
#include "problem.h"           // for Problem
#include "xgboost/gbm.h"       // for GradientBooster
#include "xgboost/gradient.h"  // for GradientContainer
#include "xgboost/json.h"      // for Json

namespace xgboost::step {
/** @brief What happened in a round. xgboost/c_api_step.h describes the fields. */
struct Record {
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  double loss{kNone};
  double delta{kNone};
  double alpha{1.0};
  double cubic_constant{kNone};
  double cosine{kNone};
  double trials{0.0};
};

/** @brief The learner's side of step control. A round is `GetGradient`, then `Boost`. */
class StepControl {
 public:
  StepControl() { param_.Configure({}); }

  /** @return The names consumed. */
  std::set<std::string> Configure(Args const& args);
  // Each of these takes the learner's object, and uses a key that earlier versions ignore.
  void SaveConfig(Json* learner) const;
  void LoadConfig(Json const& learner);
  void SaveModel(Json* learner) const;
  void LoadModel(Json const& learner);

  /** @brief Compute the gradient at `margins`, unless the last round already has. */
  void GetGradient(Problem const& problem, HostDeviceVector<float> const& margins,
                   GradientContainer* out);
  void Boost(Problem const& problem, HostDeviceVector<float> const& margins,
             GradientContainer* gradient, GradientBooster* booster);
  /** @brief Call before boosting on gradients that come with no objective to ask. */
  void PrepareGiven(Context const* ctx, MetaInfo const& info, GradientContainer* gradient);
  /** @brief Call if the next round will not start from the margins where the last one ended. */
  void Forget() { ahead_data_.reset(); }

  void SetRecording(bool recording) { recording_ = recording; }
  /** @brief The rounds recorded since the last call. */
  std::vector<Record> TakeRecords() { return std::exchange(records_, {}); }

 private:
  /** @brief What one round passes on to the next. It is saved with the model. */
  struct State {
    /** @brief The adapted C, which counts only while the parameter is what it was adapted from. */
    double cubic_constant{0.0};
    double adapted_from{0.0};
    /** @brief The radius of stall.h, or 0 outside of a stall. */
    double radius{0.0};
  };

  [[nodiscard]] bool Guards() const {
    return param_.step_control == Mode::kGuard || param_.step_control == Mode::kAdaAicn;
  }
  /** @brief Go on without step control if the user has not asked for it, and otherwise fail. */
  void RefuseIfRequested(char const* reason) const;
  /** @brief Apply AICN, and return whether that proved descent. */
  bool Damp(Step* step, State* state, Record* record) const;
  void Control(Step* step, double stand_in_share, State* state, Record* record) const;

  StepParam param_;
  /** @brief Whether the user set `step_control`, even to its default. */
  bool requested_{false};
  State state_;

  Evaluation start_;
  /** @brief At the end of the last round. It starts the next if nothing has changed meanwhile. */
  Evaluation end_;
  bool ahead_pending_{false};
  std::weak_ptr<DMatrix> ahead_data_;
  std::uint64_t ahead_version_{0};
  bool ahead_is_custom_{false};
  ProbeBuffers buffers_;
  KinkMemory kinks_;

  bool recording_{false};
  std::vector<Record> records_;
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_STEP_CONTROL_H_
