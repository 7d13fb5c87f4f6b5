/**
 * Copyright 2027, XGBoost Contributors
 * \file custom_problem.h
 * \brief The problem of an objective that is the caller's own function.
 */
#ifndef XGBOOST_STEP_CUSTOM_PROBLEM_H_
#define XGBOOST_STEP_CUSTOM_PROBLEM_H_

#include <cstddef>     // for size_t
#include <functional>  // for function
#include <vector>      // for vector

#include "problem.h"  // for Problem

namespace xgboost::step {
struct CustomObjective {
  /** @brief Sets `gpair` and `row_losses`, given row-major margins. */
  std::function<void(HostDeviceVector<float> const&, Evaluation*)> evaluate;
  /** @brief Whether it is last round's function, so that its last answer still holds. */
  bool unchanged;
};

/** @brief Each call gives the gradient, and perhaps the loss of each row along with it. */
class CustomProblem : public Problem {
 public:
  CustomProblem(hooks::Round const& round, CustomObjective const& objective);

  [[nodiscard]] char const* Obstacle() const override;
  [[nodiscard]] bool IsUnchanged() const override { return objective_.unchanged; }
  [[nodiscard]] bool HasLoss(Evaluation const& start) const override {
    return start.loss.has_value();
  }
  void NeedGradient(HostDeviceVector<float> const& margins, bool ahead,
                    Evaluation* at) const override;
  double NeedLoss(HostDeviceVector<float> const& margins, Evaluation* at) const override;
  [[nodiscard]] bool Descends(Step const& step) const override;
  [[nodiscard]] PerPart AtStart(Probe* probe, Evaluation const& start) const override;
  [[nodiscard]] PerPart AtEnd(Probe* probe, Evaluation const& end) const override;
  [[nodiscard]] PerPart At(Probe* probe, PerPart const& factors,
                           std::vector<bool> const& open) const override;

 protected:
  void CheckRow(Evaluation const& at, std::size_t row) const override;

 private:
  [[nodiscard]] bool SlopesSuggestDescent(Step const& step) const;

  CustomObjective const& objective_;
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_CUSTOM_PROBLEM_H_
