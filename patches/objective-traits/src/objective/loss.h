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

#include "../common/simd_math.h"  // for kInf
#include "loss_point.h"           // for LossPoint
#include "xgboost/context.h"      // for Context
#include "xgboost/data.h"         // for MetaInfo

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

/** @brief What is known of a loss. Each default claims nothing, except that it is convex. */
struct LossShape {
  LossTerms terms{LossTerms::kElements};
  bool convex{true};
  /** @brief The objective's gradient is not that of this loss, but that of `Loss::Smoothed`. */
  bool is_smoothed{false};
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

/** @brief Losses are in double precision: their users compare values that nearly agree. */
class Loss {
 public:
  explicit Loss(LossShape const& shape) : shape_{shape} {}
  virtual ~Loss() = default;

  [[nodiscard]] LossShape const& Shape() const { return shape_; }

  /**
   * @brief The weighted loss of this worker's rows.
   *
   * @param terms If it is not null, each term is written there, on the device, in the order of the
   *              point's rows. A loss of `kWhole` takes neither this nor a subset of the rows.
   */
  virtual double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                          double* terms) const = 0;

  /** @brief The smooth loss whose gradient the objective gives at `point`. A collective call. */
  [[nodiscard]] virtual std::shared_ptr<Loss const> Smoothed(Context const*, MetaInfo const&,
                                                             LossPoint const&) const {
    return nullptr;
  }

 private:
  LossShape shape_;
};

using LossPtr = std::shared_ptr<Loss const>;
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_LOSS_H_
