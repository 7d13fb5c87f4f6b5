/**
 * Copyright 2027, XGBoost Contributors
 * \file problem.h
 * \brief What a round minimises: a built-in or custom objective, on the training data.
 */
#ifndef XGBOOST_STEP_PROBLEM_H_
#define XGBOOST_STEP_PROBLEM_H_

#include <cstddef>     // for size_t
#include <cstdint>     // for int32_t
#include <functional>  // for function
#include <memory>      // for shared_ptr
#include <optional>    // for optional

#include "../objective/loss.h"  // for Loss, LossPoint
#include "xgboost/data.h"       // for DMatrix
#include "xgboost/objective.h"  // for ObjFunction

namespace xgboost::step {
/** @brief What is known of the objective at some margins. */
struct Evaluation {
  /** @brief Valid if `has_gradient`. */
  linalg::Matrix<GradientPair> gpair;
  bool has_gradient{false};
  /** @brief Over all workers. A built-in objective's is computed only when it is needed. */
  std::optional<double> loss;

  /** @brief Of a custom objective that returns them. */
  std::optional<HostDeviceVector<double>> row_losses;
  /** @brief False if any worker has a gradient, curvature or loss that is not finite. */
  bool finite{true};

  /** @brief Forget the values, and keep the memory. */
  void Clear() {
    has_gradient = false;
    loss.reset();
    finite = true;
  }
};

struct CustomObjective {
  /** @brief Sets `gpair` and `row_losses`, given row-major margins. */
  std::function<void(HostDeviceVector<float> const&, Evaluation*)> evaluate;
  /** @brief Whether it is last round's function, so that its last answer still holds. */
  bool unchanged;
};

class Problem {
 public:
  /** @param custom Null, or what to use in place of `builtin`. */
  Problem(ObjFunction* builtin, CustomObjective const* custom, std::shared_ptr<DMatrix> train,
          std::int32_t iter, std::size_t n_outputs);

  [[nodiscard]] Context const* Ctx() const { return builtin_->Ctx(); }
  [[nodiscard]] std::shared_ptr<DMatrix> const& Data() const { return train_; }
  [[nodiscard]] MetaInfo const& Info() const { return train_->Info(); }
  [[nodiscard]] std::size_t NumOutputs() const { return n_outputs_; }
  [[nodiscard]] ObjFunction const* Builtin() const { return builtin_; }
  [[nodiscard]] CustomObjective const* Custom() const { return custom_; }
  /** @brief Null for a custom objective, and for one without a loss. */
  [[nodiscard]] obj::LossPtr const& BuiltinLoss() const { return loss_; }
  /** @brief Of a custom objective, next to nothing is known. */
  [[nodiscard]] obj::LossTraits Traits() const;

  /** @brief Fill in the gradient unless it is there. `ahead` marks a call for the next round. */
  void NeedGradient(HostDeviceVector<float> const& margins, bool ahead, Evaluation* at) const;
  /** @brief The loss over all workers, or nothing if the objective has none. */
  std::optional<double> NeedLoss(HostDeviceVector<float> const& margins, Evaluation* at) const;
  /** @brief Set `finite`. A custom objective's evaluations have had this done. */
  void ScanFinite(Evaluation* at) const;
  /** @brief Fail, on every worker, unless the evaluation is finite. */
  void CheckFinite(Evaluation const& at) const;

  [[nodiscard]] obj::LossPoint PointAt(HostDeviceVector<float> const& margins) const;
  /** @brief Over all workers. */
  [[nodiscard]] double SumOfWeights() const;

 private:
  ObjFunction* builtin_;
  CustomObjective const* custom_;
  std::shared_ptr<DMatrix> train_;
  std::int32_t iter_;
  std::size_t n_outputs_;
  obj::LossPtr loss_;
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_PROBLEM_H_
