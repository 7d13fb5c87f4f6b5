/**
 * Copyright 2027, XGBoost Contributors
 * \file problem.h
 * \brief The loss that a round has to lower, on the training data.
 */
#ifndef XGBOOST_STEP_PROBLEM_H_
#define XGBOOST_STEP_PROBLEM_H_

#include <cstddef>   // for size_t
#include <memory>    // for unique_ptr
#include <optional>  // for optional
#include <vector>    // for vector

#include "../hooks/round.h"     // for Round
#include "../objective/loss.h"  // for LossPoint, LossShape
#include "parts.h"              // for PerPart

namespace xgboost::step {
class Probe;
struct Step;

/** @brief What is known of the objective at some margins. */
struct Evaluation {
  /** @brief It is valid only if `has_gradient` is set. */
  linalg::Matrix<GradientPair> gpair;
  bool has_gradient{false};
  /** @brief The loss over all workers, once it has been computed. */
  std::optional<double> loss;
  /** @brief The loss of each row, for a problem that gets those along with its gradient. */
  std::optional<HostDeviceVector<double>> row_losses;
  /** @brief It is false if any worker was found to have a value that is not finite. */
  bool finite{true};

  /** @brief Forget the values, and keep the memory. */
  void Clear() {
    has_gradient = false;
    loss.reset();
    finite = true;
  }
};

struct ProblemShape : obj::LossShape {
  /**
   * @brief Whether the objective has declared this shape, and gives its loss in double precision.
   *
   * Otherwise the shape is a cautious guess, and the loss sees margins rounded to floats.
   */
  bool exact{false};
};

/** @brief A built-in objective is one implementation, and a caller's own function another. */
class Problem {
 public:
  Problem(hooks::Round const& round, ProblemShape const& shape) : round_{round}, shape_{shape} {}
  virtual ~Problem() = default;

  [[nodiscard]] Context const* Ctx() const { return round_.ctx; }
  [[nodiscard]] MetaInfo const& Info() const { return round_.Info(); }
  [[nodiscard]] std::size_t NumOutputs() const { return round_.model->OutputLength(); }
  [[nodiscard]] ProblemShape const& Shape() const { return shape_; }
  [[nodiscard]] obj::LossPoint PointAt(HostDeviceVector<float> const& margins) const;
  /** @brief The weight of the rows of all workers. */
  [[nodiscard]] double SumOfWeights() const;

  /** @brief Why no step on this problem can be judged, or null if one can. */
  [[nodiscard]] virtual char const* Obstacle() const = 0;
  /** @brief Whether the answers that a problem of this kind gave in the last round still hold. */
  [[nodiscard]] virtual bool IsUnchanged() const = 0;
  /** @brief Whether there is a loss to compare. Without one, steps are judged by their slopes. */
  [[nodiscard]] virtual bool HasLoss(Evaluation const& start) const = 0;

  /** @brief Fill in the gradient unless it is there. `ahead` marks a call for the next round. */
  virtual void NeedGradient(HostDeviceVector<float> const& margins, bool ahead,
                            Evaluation* at) const = 0;
  /** @brief Fill in the loss unless it is there, and return it. There has to be one. */
  virtual double NeedLoss(HostDeviceVector<float> const& margins, Evaluation* at) const = 0;
  /** @brief Look for gradient pairs that are not finite, on all workers, and note the result. */
  void ScanFinite(Evaluation* at) const;
  /** @brief Fail on every worker if the evaluation was found not to be finite. */
  void CheckFinite(Evaluation const& at) const;

  /** @brief Whether the round, as it now is, leaves the loss no higher. */
  [[nodiscard]] virtual bool Descends(Step const& step) const = 0;

  // A search compares the values of the next three functions, which have one for each part of the
  // probe. They are losses. Without a loss they are slopes, and the start counts as zero.
  [[nodiscard]] virtual PerPart AtStart(Probe* probe, Evaluation const& start) const = 0;
  [[nodiscard]] virtual PerPart AtEnd(Probe* probe, Evaluation const& end) const = 0;
  /** @brief With each part scaled by its factor. Only the values of the open parts are valid. */
  [[nodiscard]] virtual PerPart At(Probe* probe, PerPart const& factors,
                                   std::vector<bool> const& open) const = 0;

  /** @brief If the shape `is_smoothed`, the problem whose gradient is used at these margins. */
  [[nodiscard]] virtual std::unique_ptr<Problem> Smoothed(HostDeviceVector<float> const&) const {
    return nullptr;
  }

 protected:
  /** @brief What to tell a user about a gradient pair that is not finite. */
  [[nodiscard]] virtual char const* Advice() const { return ""; }
  /** @brief Fail if anything but the gradient pairs of this row is not finite. */
  virtual void CheckRow(Evaluation const&, std::size_t /*row*/) const {}

  hooks::Round const& round_;

 private:
  ProblemShape shape_;
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_PROBLEM_H_
