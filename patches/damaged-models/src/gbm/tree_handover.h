/**
 * Copyright 2027, XGBoost Contributors
 * \file tree_handover.h
 * \brief Lets a model be loaded twice at the cost of once.
 */
#pragma once

#include <memory>   // for unique_ptr
#include <utility>  // for exchange, move
#include <vector>   // for vector

#include "xgboost/tree_model.h"  // for RegTree

namespace xgboost::gbm {
/**
 * @brief While this exists, the second load of a model on this thread takes the first one's trees.
 *
 * The first load is a trial, whose learner must outlive the second and is of no use afterwards.
 */
class TreeHandover {
  using Trees = std::vector<std::unique_ptr<RegTree>>;

 public:
  TreeHandover() : outer_{std::exchange(Current(), this)} {}
  ~TreeHandover() { Current() = outer_; }
  TreeHandover(TreeHandover const&) = delete;
  TreeHandover& operator=(TreeHandover const&) = delete;

  /** @brief Fill `trees` from the trial. Returns false if the caller has to load them itself. */
  [[nodiscard]] static bool Take(Trees* trees) {
    auto* tried = Current() ? std::exchange(Current()->tried_, trees) : nullptr;
    if (tried) {
      *trees = std::move(*tried);
    }
    return tried != nullptr;
  }

 private:
  static TreeHandover*& Current() {
    static thread_local TreeHandover* current{nullptr};
    return current;
  }

  TreeHandover* outer_;
  Trees* tried_{nullptr};
};
}  // namespace xgboost::gbm
