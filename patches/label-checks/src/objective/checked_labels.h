/**
 * Copyright 2027, XGBoost Contributors
 * \file checked_labels.h
 * \brief Remembers which training data the objective has validated.
 */
#ifndef XGBOOST_OBJECTIVE_CHECKED_LABELS_H_
#define XGBOOST_OBJECTIVE_CHECKED_LABELS_H_

#include <cstdint>  // for int32_t, uint64_t
#include <memory>   // for shared_ptr, weak_ptr

#include "xgboost/data.h"  // for DMatrix
#include "xgboost/task.h"  // for ObjInfo

namespace xgboost::obj {
/**
 * @brief Objectives validate their input in iteration 0, but new data can arrive in any.
 *
 * So the objective's count starts again with each matrix, change of its fields, or configuration.
 */
class CheckedLabels {
 public:
  /** @brief The iteration to give the objective. Ranking uses it as a seed, and keeps its own. */
  [[nodiscard]] std::int32_t Iteration(std::int32_t iter, std::shared_ptr<DMatrix> const& train,
                                       ObjInfo task) const {
    auto checked = data_.lock() == train && version_ == train->Info().Version();
    return checked || task.task == ObjInfo::kRanking ? iter : 0;
  }
  /** @brief Call once the objective has accepted the data. */
  void Remember(std::shared_ptr<DMatrix> const& train) {
    data_ = train;
    version_ = train->Info().Version();
  }
  void Forget() { data_.reset(); }

 private:
  std::weak_ptr<DMatrix> data_;
  std::uint64_t version_{0};
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_CHECKED_LABELS_H_
