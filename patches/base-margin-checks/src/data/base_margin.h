/**
 * Copyright 2027, XGBoost Contributors
 * \file base_margin.h
 * \brief Checks of the base margin, which log-link models use for log(exposure).
 *
 * A margin of -inf is therefore a row with no exposure. With a zero label or weight it carries no
 * information and is harmless. NaN and +inf mean nothing under any objective.
 */
#ifndef XGBOOST_DATA_BASE_MARGIN_H_
#define XGBOOST_DATA_BASE_MARGIN_H_

#include <cstddef>  // for size_t
#include <string>   // for string

#include "../common/optional_weight.h"  // for OptionalWeights
#include "../common/simd_math.h"        // for kInf
#include "xgboost/base.h"               // for XGBOOST_DEVICE
#include "xgboost/context.h"            // for Context
#include "xgboost/data.h"               // for MetaInfo
#include "xgboost/linalg.h"             // for Matrix

namespace xgboost::data {
/** @brief Whether something was observed where nothing could be, which no model can fit. */
XGBOOST_DEVICE inline bool IsUnexposedEvent(float margin, float label, float weight) {
  return margin == -common::simd::kInf && label > 0.0f && weight > 0.0f;
}

/** @brief A pass that counts the margins that are NaN or +inf. */
struct CountInvalidMargins {
  float const* margins;
  XGBOOST_DEVICE std::size_t operator()(std::size_t i) const {
    return !(margins[i] < common::simd::kInf);
  }
};

/** @brief A pass that counts the elements for which `IsUnexposedEvent` holds. */
struct CountUnexposedEvents {
  float const* margins;
  float const* labels;
  common::OptionalWeights weights;
  std::size_t n_targets;
  XGBOOST_DEVICE std::size_t operator()(std::size_t i) const {
    return IsUnexposedEvent(margins[i], labels[i], weights[i / n_targets]);
  }
};

/** @brief The value at a flat index and its row, as an error message gives them. */
[[nodiscard]] std::string DescribeElement(linalg::Matrix<float> const& values, std::size_t index);

// Both checks copy from the device to the host only to describe a failure.
/** @brief Fail at the first margin that is NaN or +inf. It runs where the margins are. */
void CheckBaseMargin(Context const* ctx, linalg::Matrix<float> const& margin);
/** @brief Fail at the first unexposed event. */
void CheckExposures(Context const* ctx, MetaInfo const& info);
}  // namespace xgboost::data

#endif  // XGBOOST_DATA_BASE_MARGIN_H_
