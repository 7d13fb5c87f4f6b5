/**
 * Copyright 2027, XGBoost Contributors
 * \file missing_level.cc
 * \brief Watches over a named category whose code equals `missing`.
 */
#include "missing_level.h"

#include <string>  // for stoul, to_string

#include "../data/cat_container.h"   // for CatContainer
#include "../data/category_names.h"  // for CategoryName

namespace xgboost::gbm {
namespace {
constexpr char kKey[] = "missing_levels";
constexpr char kAdvice[] =
    " Leave `missing` at NaN for a data frame with categories, and put NaN in place of the marker "
    "in its numerical columns.";
}  // namespace

void MissingLevel::Record(TrainingColumns const& columns, GBTreeModel const& model) {
  if (!model.trees.empty() || !model.Cats()->HasCategorical()) {
    return;
  }
  swallowed_.emplace();
  for (bst_feature_t i = 0; i < model.learner_model_state->num_feature; ++i) {
    if (columns.Facts(i) & data::kHasMarkedLevel) {
      (*swallowed_)[i] = static_cast<bst_cat_t>(columns.Missing());
    }
  }
}

void MissingLevel::Check(GBTreeModel const& model, data::InputColumns const& input) const {
  auto marker = input.Missing();
  auto names = input.Names();
  if (!(marker >= 0) && (!swallowed_ || swallowed_->empty())) {
    return;
  }
  auto known = model.Cats()->HostView();
  for (bst_feature_t i = 0; i < names.Size(); ++i) {
    auto n_levels = data::NumLevels(names, i);
    auto was_swallowed = swallowed_ && swallowed_->count(i) != 0;
    if (n_levels == 0 || !(was_swallowed || (marker >= 0 && marker < n_levels))) {
      continue;
    }
    auto facts = input.Facts(i).value_or(0);
    auto is_as_trained = [&] {
      return marker < n_levels && marker < data::NumLevels(known, i) &&
             data::CategoryName(names[i], marker) == data::CategoryName(known[i], marker);
    };
    if (was_swallowed) {
      if (marker != swallowed_->at(i) || !is_as_trained() || (facts & data::kHasBlankLevel)) {
        LOG(FATAL) << "The model was trained with `missing=" << swallowed_->at(i)
                   << "`, which made one category of feature " << input.Describe(i)
                   << " count as missing. It needs the same `missing`, the same order of "
                      "categories and no gaps in that column. To be free of that, train it again."
                   << kAdvice;
      }
    } else if (facts & data::kHasMarkedLevel) {
      auto differs = swallowed_ || (data::NumLevels(known, i) != 0 && !is_as_trained());
      if (differs || (facts & data::kHasBlankLevel)) {
        LOG(FATAL) << "`missing=" << marker << "` would make the category `"
                   << data::CategoryName(names[i], marker) << "` of feature " << input.Describe(i)
                   << " a missing value, because that is its code." << kAdvice;
      }
    }
  }
}

void MissingLevel::Save(Json* booster) const {
  if (swallowed_) {
    auto& record = (*booster)[kKey] = Object{};
    for (auto [feature, code] : *swallowed_) {
      record[std::to_string(feature)] = Integer{code};
    }
  }
}

void MissingLevel::Load(Json const& booster) {
  swallowed_.reset();
  if (get<Object const>(booster).count(kKey) != 0) {
    swallowed_.emplace();
    for (auto const& [feature, code] : get<Object const>(booster[kKey])) {
      CHECK_GE(get<Integer const>(code), 0) << "Invalid `" << kKey << "` in the model.";
      (*swallowed_)[std::stoul(feature)] = get<Integer const>(code);
    }
  }
}
}  // namespace xgboost::gbm
