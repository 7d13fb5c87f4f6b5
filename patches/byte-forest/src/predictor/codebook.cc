/**
 * Copyright 2027, XGBoost Contributors
 * \file codebook.cc
 * \brief Turns rows into columns of bytes.
 */
#include "codebook.h"

#include <algorithm>  // for min
#include <limits>     // for numeric_limits
#include <utility>    // for move

namespace xgboost::predictor {
namespace {
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t kPadded = kMaxCodes + 1;
constexpr std::size_t kNoEntry = std::numeric_limits<std::size_t>::max();

std::size_t ColumnsFor(std::size_t n_codes) { return (n_codes + kMaxCodes - 1) / kMaxCodes; }
}  // namespace

std::size_t Codebook::NumColumns(Feature const& feature) {
  return ColumnsFor(feature.thresholds.size()) + ColumnsFor(feature.n_categories) +
         feature.may_be_missing;
}

Codebook::Codebook(std::vector<Feature> features)
    : n_features_{features.size()}, entry_of_(features.size(), kNoEntry) {
  for (bst_feature_t i = 0; i < features.size(); ++i) {
    auto const& [thresholds, n_categories, may_be_missing] = features[i];
    if (NumColumns(features[i]) == 0) {
      continue;
    }
    auto categories = n_columns_ + ColumnsFor(thresholds.size());
    auto missing = categories + ColumnsFor(n_categories);
    Entry entry{{},      thresholds.size(),       n_categories, n_columns_, categories,
                missing, missing + may_be_missing};
    entry.thresholds.resize(ColumnsFor(thresholds.size()) * kPadded, kNaN);
    for (std::size_t k = 0; k < thresholds.size(); ++k) {
      entry.thresholds[k + k / kMaxCodes] = thresholds[k];
    }
    n_columns_ = entry.end;
    entry_of_[i] = entries_.size();
    features_.push_back(i);
    entries_.push_back(std::move(entry));
  }
}

Codebook::Entry const* Codebook::Find(bst_feature_t feature) const {
  return feature < n_features_ && entry_of_[feature] != kNoEntry ? &entries_[entry_of_[feature]]
                                                                 : nullptr;
}

std::optional<Codebook::Code> Codebook::OfThreshold(bst_feature_t feature, float threshold) const {
  auto const* entry = this->Find(feature);
  for (std::size_t k = 0; entry && entry->numbers + k < entry->categories; ++k) {
    auto const* padded = entry->thresholds.data() + k * kPadded;
    std::size_t code = 0;
    for (auto step = kPadded / 2; step != 0; step /= 2) {
      code += step * (threshold >= padded[code + step - 1]);
    }
    if (code != 0 && padded[code - 1] == threshold) {
      return Code{entry->numbers + k, code};
    }
  }
  return std::nullopt;
}

std::optional<Codebook::Code> Codebook::OfCategory(bst_feature_t feature,
                                                   std::size_t category) const {
  auto const* entry = this->Find(feature);
  if (!entry || category >= entry->n_categories) {
    return std::nullopt;
  }
  return Code{entry->categories + category / kMaxCodes, category % kMaxCodes + 1};
}

std::optional<Codebook::Code> Codebook::OfMissing(bst_feature_t feature) const {
  auto const* entry = this->Find(feature);
  if (!entry || entry->missing == entry->end) {
    return std::nullopt;
  }
  return Code{entry->missing, 1};
}

bool Codebook::Encode(RowSource const& rows, std::size_t begin, std::size_t end,
                      std::vector<float>* scratch, std::uint8_t* tile) const {
  auto const* values = GatherTile(rows, begin, end, features_, n_features_, scratch);
  return common::simd::Dispatch([&](auto isa) {
    using Kernels = ByteForestSimd<isa>;
    bool any_missing = false;
    for (auto const& entry : entries_) {
      auto out = [&](std::size_t column) { return tile + column * kTileRows; };
      for (std::size_t k = 0; entry.numbers + k < entry.categories; ++k) {
        Kernels::EncodeNumbers(values, entry.thresholds.data() + k * kPadded,
                               std::min(kMaxCodes, entry.n_thresholds - k * kMaxCodes),
                               out(entry.numbers + k));
      }
      for (std::size_t k = 0; entry.categories + k < entry.missing; ++k) {
        Kernels::EncodeCategories(values, k * kMaxCodes, out(entry.categories + k));
      }
      if (entry.missing != entry.end) {
        any_missing |= Kernels::EncodeMissing(values, out(entry.missing));
      }
      values += kGatherStride;
    }
    return any_missing;
  });
}
}  // namespace xgboost::predictor
