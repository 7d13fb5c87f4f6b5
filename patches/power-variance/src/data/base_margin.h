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

#include "../common/simd_math.h"  // for kInf
#include "xgboost/base.h"         // for XGBOOST_DEVICE
#include "xgboost/context.h"      // for Context
#include "xgboost/data.h"         // for MetaInfo
#include "xgboost/linalg.h"       // for Matrix

namespace xgboost::data {
struct IsValidBaseMargin {
  XGBOOST_DEVICE bool operator()(float margin) const { return margin < common::simd::kInf; }
};

/** @brief Whether something was observed where nothing could be, which no model can fit. */
XGBOOST_DEVICE inline bool IsUnexposedEvent(float margin, float label, float weight) {
  return margin == -common::simd::kInf && label > 0.0f && weight > 0.0f;
}

/** @brief For messages: the value at a flat index, and its row. */
[[nodiscard]] std::string DescribeElement(linalg::Matrix<float> const& values, std::size_t index);

/** @brief Fail at the first margin that is not valid. */
void CheckBaseMargin(linalg::Matrix<float> const& margin);
/** @brief Fail at the first unexposed event. */
void CheckExposures(MetaInfo const& info);

namespace cuda_impl {
// The same checks, which copy to the host only to describe a failure.
void CheckBaseMargin(Context const* ctx, linalg::Matrix<float> const& margin);
void CheckExposures(Context const* ctx, MetaInfo const& info);
}  // namespace cuda_impl
}  // namespace xgboost::data

#endif  // XGBOOST_DATA_BASE_MARGIN_H_
