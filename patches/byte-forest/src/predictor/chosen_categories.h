/**
 * Copyright 2027, XGBoost Contributors
 * \file chosen_categories.h
 * \brief Reads the categorical splits of trees, and what a walk past them costs.
 */
#ifndef XGBOOST_PREDICTOR_CHOSEN_CATEGORIES_H_
#define XGBOOST_PREDICTOR_CHOSEN_CATEGORIES_H_

#include <algorithm>  // for any_of
#include <cmath>      // for log2
#include <cstddef>    // for size_t

#include "../common/categorical.h"  // for IsCat, KCatBitField
#include "../gbm/gbtree_model.h"    // for GBTreeModel
#include "../tree/tree_view.h"      // for ScalarTreeView

namespace xgboost::predictor {
/** @brief About how many steps a row takes from the root to a leaf. */
inline double StepsDown(RegTree const& tree) { return std::log2(tree.NumNodes() + 1); }

inline bool AnyCategorical(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end) {
  return std::any_of(model.trees.cbegin() + begin, model.trees.cbegin() + end,
                     [](auto const& tree) { return tree->HasCategoricalSplit(); });
}

inline bool IsCategorical(tree::ScalarTreeView const& tree, bst_node_t nidx) {
  return tree.HasCategoricalSplit() && common::IsCat(tree.GetCategoriesMatrix().split_type, nidx);
}

/** @brief Call `fn` with each category that goes to the right, in ascending order. */
template <typename Fn>
void ForEachCategory(tree::ScalarTreeView const& tree, bst_node_t nidx, Fn fn) {
  auto words = tree.NodeCats(nidx);
  common::KCatBitField const bits{words};
  constexpr std::size_t kBits = common::KCatBitField::kValueSize;
  for (std::size_t word = 0; word < words.size(); ++word) {
    for (auto category = word * kBits; words[word] != 0 && category < (word + 1) * kBits;
         ++category) {
      if (bits.Check(category)) {
        fn(category);
      }
    }
  }
}
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_CHOSEN_CATEGORIES_H_
