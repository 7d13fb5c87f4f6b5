/**
 * Copyright 2027, XGBoost Contributors
 * \file traits.h
 * \brief What an objective declares about itself, besides its gradient.
 *
 * Code that treats objectives differently asks for these traits, and never for a name or a class. A
 * trait that is left at its default turns off whatever depends on it.
 */
#ifndef XGBOOST_OBJECTIVE_TRAITS_H_
#define XGBOOST_OBJECTIVE_TRAITS_H_

#include <cstdint>     // for int8_t
#include <functional>  // for function
#include <vector>      // for vector

#include "loss.h"          // for LossPtr
#include "xgboost/base.h"  // for bst_target_t
#include "xgboost/data.h"  // for MetaInfo

namespace xgboost::obj {
/** @brief How a margin relates to the label. */
enum class Link : std::int8_t {
  kOther,
  /** @brief It is the logarithm of the label's mean, so a base margin is that of an exposure. */
  kLogMean,
};

/** @brief What the size of the gradient pairs depends on, apart from the weights. */
enum class Unit : std::int8_t {
  /** @brief On nothing, so penalties of a fixed size mean the same for any labels. */
  kFixed,
  /** @brief On the dispersion of the labels. Margins have no unit, as under a log link. */
  kDispersion,
  /** @brief Margins are in the unit of the labels, and the curvature fades as they grow. */
  kLabel,
};

struct ObjTraits {
  /** @brief The loss that the gradient is the derivative of. Ranking objectives have none. */
  LossPtr loss{};
  Link link{Link::kOther};
  Unit unit{Unit::kFixed};
  /**
   * @brief For each output, the constant that is best added to the base margin.
   *
   * The result has to be finite, and cover the rows of all workers, each of which calls it. An
   * empty worker has no base margin. The function is valid while the objective is.
   */
  std::function<std::vector<float>(MetaInfo const&, bst_target_t n_outputs)> intercept_at_offset{};
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_TRAITS_H_
