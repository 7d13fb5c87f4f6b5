/**
 * Copyright 2027, XGBoost Contributors
 * \file saved_fields.cc
 * \brief Reads the fields of a saved model without trusting them.
 */
#include "saved_fields.h"

#include <type_traits>  // for decay_t, is_integral_v, is_same_v

namespace xgboost::common {
namespace {
// `get` uses a dynamic cast, which would cost more than all of the checks.
template <typename T>
T const& Unchecked(Json const& value) {
  return static_cast<T const&>(value.GetValue());
}

template <typename... Arrays, typename Fn>
bool VisitAs(Json const& value, Fn& fn) {
  return ((IsA<Arrays>(value) && (fn(Unchecked<Arrays>(value).GetArray()), true)) || ...);
}
}  // namespace

SavedFields::SavedFields(Json const& object, std::string name) : name_{std::move(name)} {
  this->Require(IsA<Object>(object), "is not an object");
  fields_ = &Unchecked<Object>(object).GetObject();
}

Json const& SavedFields::At(std::string_view key) const {
  auto it = fields_->find(key);
  this->Require(it != fields_->cend(), "lacks `", key, "`");
  return it->second;
}

template <typename Fn>
void SavedFields::VisitArray(std::string_view key, Fn&& fn) const {
  auto is_array = VisitAs<Array, I32Array, F32Array, U8Array, I64Array>(this->At(key), fn);
  this->Require(is_array, "has the wrong type of value for `", key, "`");
}

std::int64_t SavedFields::Length(std::string_view key) const {
  std::int64_t length = 0;
  this->VisitArray(key, [&](auto const& values) { length = values.size(); });
  return length;
}

void SavedFields::RequireLength(std::string_view key, std::int64_t length) const {
  auto actual = this->Length(key);
  this->Require(actual == length, "has ", actual, " values in `", key, "`, and needs ", length);
}

std::vector<std::int64_t> SavedFields::Integers(std::string_view key) const {
  std::vector<std::int64_t> integers;
  this->VisitArray(key, [&](auto const& values) {
    using Element = typename std::decay_t<decltype(values)>::value_type;
    if constexpr (std::is_integral_v<Element>) {
      integers.assign(values.cbegin(), values.cend());
    } else if constexpr (std::is_same_v<Element, Json>) {
      integers.reserve(values.size());
      for (auto const& value : values) {
        if (IsA<Integer>(value)) {
          integers.push_back(Unchecked<Integer>(value).GetInteger());
        }
      }
    }
    this->Require(integers.size() == values.size(), "needs integers in `", key, "`");
  });
  return integers;
}

void CheckStretch(std::string_view key, std::size_t n_saved, std::size_t n_wanted) {
  constexpr std::size_t kTrusted = 1 << 22;  // So many values take little time and memory.
  CHECK(n_wanted <= kTrusted || n_wanted <= n_saved)
      << "Invalid model: it calls for " << n_wanted << " values of `" << key << "`, and has "
      << n_saved << ".";
}
}  // namespace xgboost::common
