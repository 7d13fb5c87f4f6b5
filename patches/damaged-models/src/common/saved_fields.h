/**
 * Copyright 2027, XGBoost Contributors
 * \file saved_fields.h
 * \brief Reads the fields of a saved model without trusting them.
 */
#pragma once

#include <cstddef>      // for size_t
#include <cstdint>      // for int64_t
#include <string>       // for string
#include <string_view>  // for string_view
#include <utility>      // for move
#include <vector>       // for vector

#include "xgboost/json.h"  // for Json

namespace xgboost::common {
/** @brief An object in a saved model. Its errors say which part of the model is at fault. */
class SavedFields {
 public:
  /** @param name What the object is, such as "tree 3". */
  SavedFields(Json const& object, std::string name);

  /** @brief Refuse the model. The parts, joined, finish a sentence that starts with the name. */
  template <typename... Parts>
  void Require(bool condition, Parts const&... parts) const {
    if (XGBOOST_EXPECT(!condition, false)) {
      ((LOG(FATAL) << "Invalid model: " << name_ << " ") << ... << parts) << ".";
    }
  }

  [[nodiscard]] bool Has(std::string_view key) const { return fields_->count(key) != 0; }
  [[nodiscard]] Json const& At(std::string_view key) const;
  /** @brief The length of an array, which UBJSON may have stored with a type. */
  [[nodiscard]] std::int64_t Length(std::string_view key) const;
  void RequireLength(std::string_view key, std::int64_t length) const;
  /** @brief The elements of an array, before the loader narrows them. */
  [[nodiscard]] std::vector<std::int64_t> Integers(std::string_view key) const;

 private:
  template <typename Fn>
  void VisitArray(std::string_view key, Fn&& fn) const;

  std::string name_;
  Object::Map const* fields_{nullptr};
};

/** @brief Throw if the saved array `key` would be stretched from `n_saved` values to absurdly many.
 */
void CheckStretch(std::string_view key, std::size_t n_saved, std::size_t n_wanted);
}  // namespace xgboost::common
