/**
 * Copyright 2027, XGBoost Contributors
 * \file target_sums.h
 * \brief A gradient sum for each target, with no allocation when there is only one.
 */
#ifndef XGBOOST_TREE_HIST_TARGET_SUMS_H_
#define XGBOOST_TREE_HIST_TARGET_SUMS_H_

#include <cstddef>  // for size_t
#include <utility>  // for exchange
#include <vector>   // for vector

#include "../param.h"         // for CopyStats
#include "xgboost/base.h"     // for GradientPairPrecise
#include "xgboost/linalg.h"   // for VectorView
#include "xgboost/logging.h"  // for CHECK_LT

namespace xgboost::tree {
class TargetSums {
 public:
  template <typename T>
  void Assign(linalg::VectorView<T> const& sums) {
    has_one_ = sums.Size() == 1;
    if (has_one_) {
      one_ = sums(0);
    } else {
      CopyStats(sums, &many_);
    }
  }

  // NOLINTBEGIN: named as in std::vector.
  [[nodiscard]] std::size_t size() const { return has_one_ ? 1 : many_.size(); }
  [[nodiscard]] GradientPairPrecise const* data() const { return has_one_ ? &one_ : many_.data(); }
  [[nodiscard]] GradientPairPrecise const* begin() const { return this->data(); }
  [[nodiscard]] GradientPairPrecise const* end() const { return this->data() + this->size(); }
  [[nodiscard]] GradientPairPrecise const& at(std::size_t i) const {
    CHECK_LT(i, this->size());
    return this->data()[i];
  }
  void emplace_back(double grad, double hess) {
    if (std::exchange(has_one_, false)) {
      many_.assign(1, one_);
    }
    many_.emplace_back(grad, hess);
  }
  // NOLINTEND
  GradientPairPrecise& operator[](std::size_t i) { return has_one_ ? one_ : many_[i]; }
  GradientPairPrecise const& operator[](std::size_t i) const { return this->data()[i]; }

 private:
  bool has_one_{false};
  GradientPairPrecise one_;
  std::vector<GradientPairPrecise> many_;
};

/** @brief `SplitEntryContainer::Update` stores a split's sums through this overload. */
template <typename T>
TargetSums& CopyStats(linalg::VectorView<T> const& src, TargetSums* dst) {
  dst->Assign(src);
  return *dst;
}
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_TARGET_SUMS_H_
