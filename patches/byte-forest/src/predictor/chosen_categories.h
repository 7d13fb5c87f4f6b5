/**
 * Copyright 2027, XGBoost Contributors
 * \file chosen_categories.h
 * \brief Reads the categorical splits of a tree.
 */
#ifndef XGBOOST_PREDICTOR_CHOSEN_CATEGORIES_H_
#define XGBOOST_PREDICTOR_CHOSEN_CATEGORIES_H_

#include <cstddef>  // for size_t

#include "../common/categorical.h"  // for IsCat, KCatBitField
#include "../tree/tree_view.h"      // for ScalarTreeView

namespace xgboost::predictor {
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
