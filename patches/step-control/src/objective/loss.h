/**
 * Copyright 2027, XGBoost Contributors
 * \file loss.h
 * \brief The loss behind an objective's gradient, and what is known about its shape.
 */
#ifndef XGBOOST_OBJECTIVE_LOSS_H_
#define XGBOOST_OBJECTIVE_LOSS_H_

#include <cstdint>   // for int8_t
#include <memory>    // for shared_ptr
#include <optional>  // for optional
#include <vector>    // for vector

#include "../common/simd_math.h"  // for kInf
#include "curvature.h"            // for Curvature
#include "loss_point.h"           // for LossPoint
#include "xgboost/context.h"      // for Context
#include "xgboost/data.h"         // for MetaInfo

namespace xgboost::common {
struct AFTParam;
}  // namespace xgboost::common

namespace xgboost::obj {
/** @brief The smallest pieces that a loss is a sum of. */
enum class LossTerms : std::int8_t {
  kElements,  // Each output of each row.
  kRows,      // Each row, which ties its outputs together.
  kWhole,     // The rows are tied together too.
};

/** @brief Moving a row by d changes its loss by at most g d + ratio * h * psi(growth |d|) d^2,
 *         where psi(x) = (exp(x) - 1 - x) / x^2 and (g, h) is the objective's pair.
 *
 * That holds if the second derivative is at most `ratio * h`, and grows no faster than
 * exp(growth |d|). With ratio 1 and growth 0, the pair describes a parabola above the loss.
 */
struct CurvatureBound {
  double ratio;
  double growth;
};

struct StepRange {
  double low;
  double high;
};

struct LossTraits {
  LossTerms terms{LossTerms::kElements};
  bool convex{true};
  /** @brief The gradient is not this loss's, but that of `Loss::StandIn`. */
  bool has_stand_in{false};
  /** @brief The curvature can vanish where the gradient does not, so that trees stop growing. */
  bool can_stall{false};
  /** @brief The gradient can jump, so that a step which looks downhill is not. */
  bool has_kinks{false};
  std::optional<CurvatureBound> bound;
  /** @brief -G / H always lies in this range, and any fraction of it lowers the loss. */
  std::optional<StepRange> certified;
  /** @brief The objective understates a gradient that is above this, for each unit of weight. */
  float exact_gradient_limit{common::simd::kInf};
};

/** @brief Losses are in double precision: step control compares values that nearly agree. */
class Loss {
 public:
  explicit Loss(LossTraits const& traits) : traits_{traits} {}
  virtual ~Loss() = default;

  [[nodiscard]] LossTraits const& Traits() const { return traits_; }

  /**
   * @brief The weighted loss of this worker's rows.
   *
   * @param terms Null, or where on the device to write each term, in the order of evaluation.
   *              A loss of `kWhole` takes neither this nor a subset of the rows.
   */
  virtual double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                          double* terms) const = 0;

  /** @brief The smooth loss whose gradient the objective gives at `point`. A collective call. */
  [[nodiscard]] virtual std::shared_ptr<Loss const> StandIn(Context const*, MetaInfo const&,
                                                            LossPoint const&) const {
    return nullptr;
  }

 private:
  LossTraits traits_;
};

using LossPtr = std::shared_ptr<Loss const>;

// The losses of the built-in objectives. Their formulas are in loss_functions.h and aft_loss.h.
namespace loss {
LossPtr PowerVariance(float power, Curvature curvature);
LossPtr SquaredError();
LossPtr SquaredLog();
LossPtr SquaredLog1p();
LossPtr PseudoHuber(float slope, Curvature curvature);
LossPtr Logistic(float scale_pos_weight);
LossPtr Hinge();
LossPtr Softmax();
LossPtr Normal(float min_variance);
LossPtr Expectile(std::vector<float> const& alphas);
LossPtr Quantile(std::vector<float> const& alphas, float smoothing);
LossPtr AbsoluteError();
LossPtr Cox();
LossPtr Aft(common::AFTParam const& param);
}  // namespace loss
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_LOSS_H_
