/**
 * Copyright 2027, XGBoost Contributors
 * \file keybook.cc
 * \brief Turns rows into columns of keys.
 */
#include "keybook.h"

#include "../common/categorical.h"  // for AsCat, OutOfRangeCat

namespace xgboost::predictor {
namespace {
/**
 * @brief A value that `common::InvalidCat` refuses gets the first key that is out of range.
 *
 * The tests are made on the bits, which lets the compiler put the caller's loop in vectors.
 */
Key KeyOfCategory(float value) {
  auto const out_of_range = float_bits::Of(common::OutOfRangeCat());
  auto bits = float_bits::Of(value);
  bits = bits == float_bits::kSign ? 0 : bits;
  bits = bits < out_of_range ? bits : out_of_range;
  std::memcpy(&value, &bits, sizeof(value));
  return common::AsCat(value);
}

template <Key (*kKeyOf)(float)>
bool EncodeColumn(float const* values, Key* out) {
  Key any_missing = 0;
  for (std::size_t i = 0; i < kTileRows; ++i) {
    auto missing = kMissingKey * Key{values[i] != values[i]};
    out[i] = kKeyOf(values[i]) | missing;
    any_missing |= missing;
  }
  return any_missing != 0;
}
}  // namespace

bool Keybook::Encode(RowSource const& rows, std::size_t begin, std::size_t end,
                     std::vector<float>* scratch, Key* tile) const {
  auto const* values = GatherTile(rows, begin, end, features_, offsets_.size() / 2, scratch);
  bool any_missing = false;
  for (std::size_t k = 0; k < features_.size(); ++k) {
    auto encode = categorical_[k] ? &EncodeColumn<KeyOfCategory> : &EncodeColumn<KeyOfNumber>;
    any_missing |= encode(values + k * kGatherStride, tile + k * kTileRows);
  }
  return any_missing;
}
}  // namespace xgboost::predictor
