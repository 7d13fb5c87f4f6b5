/**
 * Copyright 2027, XGBoost Contributors
 * \file highest_codes.h
 * \brief Finds the categories that a reference's cuts have no bins for, and adds them.
 */
#ifndef XGBOOST_DATA_HIGHEST_CODES_H_
#define XGBOOST_DATA_HIGHEST_CODES_H_

#include <algorithm>  // for max
#include <atomic>     // for atomic
#include <cstdint>    // for uint32_t
#include <utility>    // for move
#include <vector>     // for vector

#include "../collective/allreduce.h"  // for Allreduce
#include "../common/categorical.h"    // for InvalidCat, IsCat
#include "../common/hist_util.h"      // for HistogramCuts
#include "entry.h"                    // for COOTuple

namespace xgboost::data {
class HighestCodes {
 public:
  /** @brief Pass 0 for `n_features` if no feature is categorical. Nothing is tracked then. */
  explicit HighestCodes(bst_feature_t n_features) : highest_(n_features) {}

  /** @brief Note a value that is not missing. Threads may call this at once. */
  void See(COOTuple const& entry) {
    if (highest_.empty()) {
      return;
    }
    auto& highest = highest_[entry.column_idx];
    auto old = highest.load(std::memory_order_relaxed);
    while (entry.value > old && !common::InvalidCat(entry.value) &&
           !highest.compare_exchange_weak(old, entry.value, std::memory_order_relaxed)) {
    }
  }

  /** @brief Give each code up to the highest a bin of its own. All workers have to call this. */
  void Extend(Context const* ctx, common::Span<FeatureType const> types,
              common::HistogramCuts* cuts) const {
    if (!cuts->HasCategorical()) {
      return;
    }
    std::vector<float> highest(highest_.cbegin(), highest_.cend());
    highest.resize(cuts->NumFeatures());
    collective::SafeColl(collective::Allreduce(ctx, &highest, collective::Op::kMax));

    std::vector<std::uint32_t> starts{0};
    std::vector<float> values;
    auto max_category = cuts->MaxCategory();
    for (bst_feature_t i = 0; i < highest.size(); ++i) {
      auto const* old = cuts->Values().data();
      values.insert(values.cend(), old + cuts->Ptrs()[i], old + cuts->Ptrs()[i + 1]);
      // The cuts of a categorical feature are its codes, from 0 up.
      for (float code = cuts->FeatureBins(i); common::IsCat(types, i) && code <= highest[i];
           ++code) {
        values.push_back(code);
        max_category = std::max(max_category, code);
      }
      starts.push_back(values.size());
    }
    cuts->cut_ptrs_.HostVector() = std::move(starts);
    cuts->cut_values_.HostVector() = std::move(values);
    cuts->SetCategorical(true, max_category);
  }

 private:
  std::vector<std::atomic<float>> highest_;
};
}  // namespace xgboost::data

#endif  // XGBOOST_DATA_HIGHEST_CODES_H_
