/**
 * Copyright 2027, XGBoost Contributors
 * \file barred_features.h
 * \brief Leaves features with a sampling weight of zero out of a sampled set.
 */
#ifndef XGBOOST_COMMON_BARRED_FEATURES_H_
#define XGBOOST_COMMON_BARRED_FEATURES_H_

#include <algorithm>  // for copy_if, count
#include <cstddef>    // for size_t
#include <iterator>   // for back_inserter
#include <memory>     // for make_shared, shared_ptr
#include <vector>     // for vector

#include "xgboost/base.h"                // for bst_feature_t
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/logging.h"             // for CHECK

namespace xgboost::common {
class BarredFeatures {
  using FeatureSet = std::shared_ptr<HostDeviceVector<bst_feature_t>>;

 public:
  void Reset(HostDeviceVector<float> const& feature_weights) {
    auto const& weights = feature_weights.ConstHostVector();
    std::size_t n_barred = std::count(weights.cbegin(), weights.cend(), 0.0f);
    CHECK(weights.empty() || n_barred < weights.size())
        << "`feature_weights` are all zero, which leaves no feature to split on.";
    weights_ = n_barred == 0 ? std::vector<float>{} : weights;
  }

  [[nodiscard]] FeatureSet RemoveFrom(FeatureSet const& features) const {
    if (weights_.empty()) {
      return features;
    }
    auto allowed = std::make_shared<HostDeviceVector<bst_feature_t>>();
    auto const& all = features->ConstHostVector();
    std::copy_if(all.cbegin(), all.cend(), std::back_inserter(allowed->HostVector()),
                 [&](bst_feature_t feature) { return weights_.at(feature) != 0; });
    allowed->SetDevice(features->Device());
    return allowed;
  }

 private:
  /** @brief The sampling weight of each feature. It is left empty if none of them is zero. */
  std::vector<float> weights_;
};
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_BARRED_FEATURES_H_
