/**
 * Copyright 2027, XGBoost Contributors
 * \file seen_categories.h
 * \brief Spares the sketch a search of its set of categories for each row.
 */
#ifndef XGBOOST_COMMON_SEEN_CATEGORIES_H_
#define XGBOOST_COMMON_SEEN_CATEGORIES_H_

#include <bitset>  // for bitset
#include <set>     // for set

namespace xgboost::common {
class SeenCategories {
 public:
  /** @brief Insert the category into `all`, unless this object remembers having done so. */
  void Add(float category, std::set<float>* all) {
    if (category >= 0 && category < kRemembered) {
      auto code = static_cast<int>(category);
      if (code == category && seen_[code]) {
        return;
      }
      seen_[code] = seen_[code] || code == category;
    }
    all->insert(category);
  }

 private:
  static constexpr int kRemembered = 4096;
  std::bitset<kRemembered> seen_;
};
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_SEEN_CATEGORIES_H_
