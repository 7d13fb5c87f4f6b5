/**
 * Copyright 2027, XGBoost Contributors
 * \file saved_categories.h
 * \brief Checks the category encoder of a saved model or matrix.
 */
#pragma once

#include <algorithm>  // for all_of, is_sorted
#include <cstddef>    // for size_t
#include <cstdint>    // for int64_t
#include <variant>    // for get_if, visit

#include "../encoder/ordinal.h"  // for HostColumnsView
#include "xgboost/base.h"        // for bst_cat_t
#include "xgboost/logging.h"     // for CHECK
#include "xgboost/span.h"        // for Span

namespace xgboost::data {
/**
 * @brief Throw unless every lookup in the encoder stays in bounds.
 *
 * @param order For each feature, its categories by name. A matrix has not sorted them, and has
 * none.
 */
inline void CheckSavedCategories(enc::HostColumnsView cats, common::Span<bst_cat_t const> order) {
  constexpr char kInvalid[] = "Invalid categories: ";
  auto bounds = cats.feature_segments;
  CHECK(bounds.empty() ? cats.Empty() : bounds.size() == cats.Size() + 1 && bounds.front() == 0)
      << kInvalid << "`feature_segments` does not fit the " << cats.Size() << " features.";
  CHECK(order.empty() || static_cast<std::int64_t>(order.size()) == cats.n_total_cats)
      << kInvalid << "`sorted_idx` does not fit the " << cats.n_total_cats << " categories.";

  for (std::size_t fidx = 0; fidx < cats.Size(); ++fidx) {
    std::int64_t size = std::visit([](auto const& names) { return names.size(); }, cats[fidx]);
    CHECK(bounds[fidx] + size == bounds[fidx + 1] && bounds[fidx + 1] <= cats.n_total_cats)
        << kInvalid << "`feature_segments` does not fit feature " << fidx << ".";
    if (auto names = std::get_if<enc::CatStrArrayView>(&cats.columns[fidx]); names && size != 0) {
      auto offsets = names->offsets;
      CHECK(offsets.front() >= 0 && std::is_sorted(offsets.cbegin(), offsets.cend()) &&
            static_cast<std::size_t>(offsets.back()) <= names->values.size())
          << kInvalid << "`offsets` does not fit the names of feature " << fidx << ".";
    }
    if (!order.empty() && size != 0) {
      auto codes = order.subspan(bounds[fidx], size);
      auto exists = [&](bst_cat_t code) { return code >= 0 && code < size; };
      CHECK(std::all_of(codes.cbegin(), codes.cend(), exists))
          << kInvalid << "`sorted_idx` names a category that feature " << fidx << " lacks.";
    }
  }
}
}  // namespace xgboost::data
