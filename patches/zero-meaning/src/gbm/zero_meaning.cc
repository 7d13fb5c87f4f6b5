/**
 * Copyright 2027, XGBoost Contributors
 * \file zero_meaning.cc
 * \brief Remembers whether a feature's zeros were values in training, or were missing.
 */
#include "zero_meaning.h"

#include "../common/categorical.h"  // for Decision, IsCat

namespace xgboost::gbm {
namespace {
constexpr char kKey[] = "zero_meaning";
constexpr data::ColumnFacts kZeroAndGap = data::kHasZero | data::kHasGap;

template <typename View>
bool PartsZeroFromMissing(View const& tree, bst_node_t nidx) {
  auto zero_goes_left = common::IsCat(tree.GetCategoriesMatrix().split_type, nidx)
                            ? common::Decision(tree.NodeCats(nidx), 0.0f)
                            : 0.0f < tree.SplitCond(nidx);
  return zero_goes_left != tree.DefaultLeft(nidx);
}

Json ToList(std::set<bst_feature_t> const& features) {
  Json list{Array{}};
  for (auto feature : features) {
    get<Array>(list).emplace_back(Integer{feature});
  }
  return list;
}

std::set<bst_feature_t> FromList(Json const& list) {
  std::set<bst_feature_t> features;
  for (auto const& feature : get<Array const>(list)) {
    features.insert(get<Integer const>(feature));
  }
  return features;
}
}  // namespace

void ZeroMeaning::Record(TrainingColumns const& columns, RegTree const& tree) {
  auto drops_zeros = columns.IsSparse() || columns.Missing() == 0;
  ForEachSplit(tree, [&](auto const& view, bst_node_t nidx) {
    auto feature = view.SplitIndex(nidx);
    auto facts = columns.Facts(feature) & kZeroAndGap;
    if (facts == kZeroAndGap) {
      // Later training data can show that the feature has both after all.
      values_.erase(feature);
      missing_.erase(feature);
    } else if (facts == (drops_zeros ? data::kHasGap : data::kHasZero) &&
               PartsZeroFromMissing(view, nidx)) {
      (drops_zeros ? missing_ : values_).insert(feature);
    }
  });
}

void ZeroMeaning::Check(data::InputColumns const& input) const {
  auto has_only = [&](bst_feature_t feature, data::ColumnFacts fact) {
    return (input.Facts(feature).value_or(0) & kZeroAndGap) == fact;
  };
  if (input.GetLayout() == data::Layout::kSparse) {
    for (auto feature : values_) {
      if (has_only(feature, data::kHasGap)) {
        LOG(FATAL) << "Feature " << input.Describe(feature)
                   << " had zeros and no missing values in training, but this sparse matrix leaves "
                      "it out of some rows. Those would count as missing, not as zero. Pass dense "
                      "data as in training (`toarray()`), with NaN for what is really missing.";
      }
    }
  } else if (input.GetLayout() == data::Layout::kDense && input.Missing() != 0) {
    for (auto feature : missing_) {
      if (has_only(feature, data::kHasZero)) {
        LOG(FATAL)
            << "Feature " << input.Describe(feature)
            << " has zeros in this dense input, but the model was trained on a sparse matrix "
               "or with `missing=0`, where zeros counted as missing. Pass a sparse matrix, "
               "or set `missing=0`.";
      }
    }
  }
}

void ZeroMeaning::Save(Json* booster) const {
  if (!values_.empty() || !missing_.empty()) {
    auto& record = (*booster)[kKey] = Object{};
    record["values"] = ToList(values_);
    record["missing"] = ToList(missing_);
  }
}

void ZeroMeaning::Load(Json const& booster) {
  *this = {};
  if (get<Object const>(booster).count(kKey) != 0) {
    auto const& record = get<Object const>(booster[kKey]);
    values_ = FromList(record.at("values"));
    missing_ = FromList(record.at("missing"));
  }
}
}  // namespace xgboost::gbm
