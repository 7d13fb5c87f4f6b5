/**
 * Copyright 2027, XGBoost Contributors
 * \file training_columns.h
 * \brief The columns of the data that trees are being grown on, over all workers.
 */
#ifndef XGBOOST_GBM_TRAINING_COLUMNS_H_
#define XGBOOST_GBM_TRAINING_COLUMNS_H_

#include <memory>  // for shared_ptr, weak_ptr
#include <vector>  // for vector

#include "../collective/allreduce.h"         // for Allreduce
#include "../collective/communicator-inl.h"  // for IsDistributed
#include "../data/column_profile.h"          // for ColumnFacts, InputColumns
#include "../tree/tree_view.h"               // for ScalarTreeView, MultiTargetTreeView
#include "gbtree_model.h"                    // for TreesOneIter

namespace xgboost::gbm {
class TrainingColumns {
 public:
  /** @brief Describe `matrix`, unless it is the last one. All workers have to call this. */
  void Update(Context const* ctx, std::shared_ptr<DMatrix> const& matrix,
              bst_feature_t n_features) {
    if (matrix_.lock() == matrix) {
      return;
    }
    data::InputColumns input{matrix.get()};
    facts_.clear();
    for (bst_feature_t i = 0; i < n_features; ++i) {
      facts_.push_back(input.Facts(i).value_or(matrix->IsDense() ? 0 : data::kHasGap));
    }
    // One more byte takes the layout along in the same call.
    facts_.push_back(input.GetLayout() == data::Layout::kSparse && input.Info().num_row_ != 0);
    if (collective::IsDistributed()) {
      auto cpu = ctx->MakeCPU();
      collective::SafeColl(collective::Allreduce(&cpu, &facts_, collective::Op::kBitwiseOR));
    }
    sparse_ = facts_.back();
    facts_.pop_back();
    missing_ = input.Missing();
    matrix_ = matrix;
  }

  /** @brief Where the facts are not known, a column is taken to have gaps if any has. */
  [[nodiscard]] data::ColumnFacts Facts(bst_feature_t feature) const { return facts_.at(feature); }
  [[nodiscard]] bool IsSparse() const { return sparse_; }
  [[nodiscard]] float Missing() const { return missing_; }

 private:
  std::weak_ptr<DMatrix> matrix_;
  std::vector<data::ColumnFacts> facts_;
  bool sparse_{false};
  float missing_{0};
};

/** @brief Call `fn(view, nidx)` for each split of a tree. A pruned node counts as a leaf. */
template <typename Fn>
void ForEachSplit(RegTree const& tree, Fn fn) {
  auto visit = [&](auto const& view) {
    for (bst_node_t nidx = 0; nidx < view.Size(); ++nidx) {
      if (!view.IsLeaf(nidx)) {
        fn(view, nidx);
      }
    }
  };
  tree.IsMultiTarget() ? visit(tree.HostMtView()) : visit(tree.HostScView());
}
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_TRAINING_COLUMNS_H_
