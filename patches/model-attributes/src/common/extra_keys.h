/**
 * Copyright 2027, XGBoost Contributors
 * \file extra_keys.h
 * \brief Keeps the keys that strict readers of a model would refuse among its attributes.
 */
#ifndef XGBOOST_COMMON_EXTRA_KEYS_H_
#define XGBOOST_COMMON_EXTRA_KEYS_H_

#include <string>   // for string
#include <utility>  // for move
#include <vector>   // for vector

#include "xgboost/json.h"  // for Json

namespace xgboost::common {
struct ExtraKey {
  /** @brief The member of the learner's object that holds the key, or null for that object. */
  char const* section;
  char const* name;
};

/** @brief Move these keys of a saved learner into its attributes. */
inline void StowExtraKeys(std::vector<ExtraKey> const& keys, Json* learner) {
  for (auto [section, name] : keys) {
    auto& owner = get<Object>(section ? (*learner)[section] : *learner);
    if (auto it = owner.find(name); it != owner.end()) {
      std::string text;
      Json::Dump(it->second, &text);
      (*learner)["attributes"][name] = String{std::move(text)};
      owner.erase(it);
    }
  }
}

/** @brief Return a saved learner with these keys back in their places. The input is not changed. */
[[nodiscard]] inline Json UnstowExtraKeys(std::vector<ExtraKey> const& keys, Json const& saved) {
  // Copies of a Json share their content, so an object needs a map of its own before an edit.
  auto detach = [](Json* object) -> Object::Map& {
    *object = Json{Object{Object::Map{get<Object const>(*object)}}};
    return get<Object>(*object);
  };
  auto result = saved;
  auto& learner = detach(&result);
  auto& attributes = detach(&learner.at("attributes"));
  for (auto [section, name] : keys) {
    if (auto it = attributes.find(name); it != attributes.end()) {
      auto& owner = section ? detach(&learner.at(section)) : learner;
      owner[name] = Json::Load(StringView{get<String const>(it->second)});
      attributes.erase(it);
    }
  }
  return result;
}
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_EXTRA_KEYS_H_
