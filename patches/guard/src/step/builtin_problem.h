/**
 * Copyright 2027, XGBoost Contributors
 * \file builtin_problem.h
 * \brief The problem of an objective that declares its loss among its traits.
 */
#ifndef XGBOOST_STEP_BUILTIN_PROBLEM_H_
#define XGBOOST_STEP_BUILTIN_PROBLEM_H_

#include <memory>  // for unique_ptr
#include <vector>  // for vector

#include "problem.h"  // for Problem

namespace xgboost::step {
class BuiltinProblem : public Problem {
 public:
  /** @param loss It is null for an objective that has none. */
  BuiltinProblem(hooks::Round const& round, obj::LossPtr loss);

  [[nodiscard]] char const* Obstacle() const override;
  [[nodiscard]] bool IsUnchanged() const override { return true; }
  [[nodiscard]] bool HasLoss(Evaluation const&) const override { return loss_ != nullptr; }
  void NeedGradient(HostDeviceVector<float> const& margins, bool ahead,
                    Evaluation* at) const override;
  double NeedLoss(HostDeviceVector<float> const& margins, Evaluation* at) const override;
  [[nodiscard]] bool Descends(Step const& step) const override;
  [[nodiscard]] PerPart AtStart(Probe* probe, Evaluation const& start) const override;
  [[nodiscard]] PerPart AtEnd(Probe* probe, Evaluation const& end) const override;
  [[nodiscard]] PerPart At(Probe* probe, PerPart const& factors,
                           std::vector<bool> const& open) const override;
  [[nodiscard]] std::unique_ptr<Problem> Smoothed(
      HostDeviceVector<float> const& margins) const override;

 protected:
  [[nodiscard]] char const* Advice() const override {
    return " Check that row's label, weight and `base_margin`.";
  }

 private:
  obj::LossPtr loss_;
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_BUILTIN_PROBLEM_H_
