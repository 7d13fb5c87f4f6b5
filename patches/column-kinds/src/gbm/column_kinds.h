/**
 * Copyright 2027, XGBoost Contributors
 * \file column_kinds.h
 * \brief Refuses a column that has changed between numbers and categories.
 */
#ifndef XGBOOST_GBM_COLUMN_KINDS_H_
#define XGBOOST_GBM_COLUMN_KINDS_H_

#include <cstddef>  // for size_t
#include <mutex>    // for lock_guard, mutex
#include <set>      // for set

#include "../common/categorical.h"  // for IsCat
#include "../data/cat_container.h"  // for CatContainer
#include "training_columns.h"       // for ForEachSplit, InputColumns

namespace xgboost::gbm {
class ColumnKinds {
 public:
  void Check(GBTreeModel const& model, data::InputColumns const& input) const {
    // If both have names, the recoder compares the kinds.
    auto model_has_names = model.Cats()->HasCategorical();
    if (model_has_names && !input.Names().HasCategorical()) {
      CheckNoNumbers(model.Cats()->HostView(), input);
    } else if (!model_has_names && input.Names().HasCategorical()) {
      this->CheckNoNames(model, input);
    }
  }

 private:
  static void CheckNoNumbers(enc::HostColumnsView names, data::InputColumns const& input) {
    auto const& types = input.Info().feature_types;
    for (bst_feature_t i = 0; i < types.Size(); ++i) {
      if (data::NumLevels(names, i) != 0 && !common::IsCat(types.ConstHostSpan(), i)) {
        LOG(FATAL) << "Feature " << input.Describe(i)
                   << " was categorical in training, but is numerical here. Convert it to a "
                      "category. If it holds the model's own codes, give it the feature type `c`.";
      }
    }
  }

  /** @brief A model without names may still have categorical splits, so its trees have to tell. */
  void CheckNoNames(GBTreeModel const& model, data::InputColumns const& input) const {
    std::lock_guard guard{mutex_};
    for (; n_trees_read_ < model.trees.size(); ++n_trees_read_) {
      ForEachSplit(*model.trees[n_trees_read_], [&](auto const& view, bst_node_t nidx) {
        if (!common::IsCat(view.GetCategoriesMatrix().split_type, nidx)) {
          numerical_.insert(view.SplitIndex(nidx));
        }
      });
    }
    for (auto feature : numerical_) {
      if (data::NumLevels(input.Names(), feature) != 0) {
        LOG(FATAL) << "Feature " << input.Describe(feature)
                   << " was numerical in training, but is categorical here. Its codes are not its "
                      "values. Convert it to the numbers that the model was trained on.";
      }
    }
  }

  mutable std::mutex mutex_;
  mutable std::size_t n_trees_read_{0};
  /** @brief The features that those trees split as numbers. */
  mutable std::set<bst_feature_t> numerical_;
};
}  // namespace xgboost::gbm

#endif  // XGBOOST_GBM_COLUMN_KINDS_H_
