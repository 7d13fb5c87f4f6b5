/**
 * Copyright 2027, XGBoost Contributors
 * \file settings.h
 * \brief Helps a hook to read, check and save its parameters.
 */
#ifndef XGBOOST_HOOKS_SETTINGS_H_
#define XGBOOST_HOOKS_SETTINGS_H_

#include <functional>  // for function
#include <set>         // for set
#include <string>      // for string

#include "xgboost/base.h"       // for Args
#include "xgboost/json.h"       // for Json
#include "xgboost/logging.h"    // for LOG
#include "xgboost/parameter.h"  // for UpdateAndGetUsedParameters

namespace xgboost::hooks {
/** @brief Puts parameters into effect, once every part of the learner has accepted its own. */
using Commit = std::function<void()>;

/**
 * @brief The names of the parameters that the user has set, even to their defaults.
 *
 * A saved configuration has a value for every parameter, so it cannot tell. A hook that depends on
 * the answer for some name therefore saves that answer, and restores it with `Set`.
 */
class GivenParams {
 public:
  [[nodiscard]] bool Has(std::string const& name) const { return names_.count(name) != 0; }
  void Set(std::string const& name) { names_.insert(name); }

 private:
  std::set<std::string> names_;
};

/** @brief A copy of `param` with the values in `args`. Their names are added to any `used`. */
template <typename Param>
[[nodiscard]] Param Updated(Param param, Args const& args, std::set<std::string>* used = nullptr) {
  param.UpdateAllowUnknown(Args{});
  // They go one at a time, because the error for a bad value does not name its parameter.
  for (auto const& arg : args) {
    try {
      auto names = UpdateAndGetUsedParameters(&param, Args{arg});
      if (used) {
        used->merge(names);
      }
    } catch (dmlc::ParamError const& error) {
      LOG(FATAL) << "Invalid `" << arg.first << "`. " << error.what();
    }
  }
  return param;
}

[[nodiscard]] inline bool HasKey(Json const& object, char const* key) {
  return get<Object const>(object).count(key) != 0;
}

/** @brief Add values to a section of the learner's configuration, which hooks may share. */
inline void SaveSection(char const* key, Args const& values, Json* learner) {
  if (!HasKey(*learner, key)) {
    (*learner)[key] = Object{};
  }
  for (auto const& [name, value] : values) {
    (*learner)[key][name] = String{value};
  }
}

/** @brief The values in a section, or none if the configuration is older than the section. */
[[nodiscard]] inline Args LoadSection(char const* key, Json const& learner) {
  Args values;
  if (HasKey(learner, key)) {
    for (auto const& [name, value] : get<Object const>(learner[key])) {
      values.emplace_back(name, get<String const>(value));
    }
  }
  return values;
}

/** @brief The fields of a parameter structure, as text. */
template <typename Param>
[[nodiscard]] Args ValuesOf(Param const& param) {
  auto fields = param.__DICT__();
  return {fields.cbegin(), fields.cend()};
}
}  // namespace xgboost::hooks

#endif  // XGBOOST_HOOKS_SETTINGS_H_
