/**
 * Copyright 2027, XGBoost Contributors
 * \file prediction_origin.h
 * \brief Tracks what cached predictions were started from.
 */
#ifndef XGBOOST_GBM_PREDICTION_ORIGIN_H_
#define XGBOOST_GBM_PREDICTION_ORIGIN_H_

#include <algorithm>  // for equal
#include <cstdint>    // for uint64_t
#include <vector>     // for vector

#include "xgboost/context.h"  // for DeviceOrd
#include "xgboost/data.h"     // for MetaInfo
#include "xgboost/learner.h"  // for LearnerModelState

namespace xgboost::gbm {
/**
 * @brief The values to which a cached prediction has added its trees.
 *
 * A prediction starts from the matrix's base margin, or from the model's intercept if there is
 * none. Users can replace either between two calls. Noticing that takes no pass over the rows.
 */
class PredictionOrigin {
 public:
  /** @brief Record the current origin, and return whether it differs from the last one. */
  [[nodiscard]] bool Update(MetaInfo const& info, LearnerModelState const& model) {
    auto intercept = model.BaseScore(DeviceOrd::CPU()).Values();
    intercept = intercept.first(info.base_margin_.Empty() ? intercept.size() : 0);
    if (margin_version_ == info.BaseMarginVersion() &&
        std::equal(intercept.cbegin(), intercept.cend(), intercept_.cbegin(), intercept_.cend())) {
      return false;
    }
    margin_version_ = info.BaseMarginVersion();
    intercept_.assign(intercept.cbegin(), intercept.cend());
    return true;
  }

 private:
  std::uint64_t margin_version_{0};
  std::vector<float> intercept_;
};
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_PREDICTION_ORIGIN_H_
