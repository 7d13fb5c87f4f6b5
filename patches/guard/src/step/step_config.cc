/**
 * Copyright 2027, XGBoost Contributors
 * \file step_config.cc
 * \brief The parameter of step control, and its saved state.
 */
#include <algorithm>  // for all_of, count, find_if
#include <limits>     // for numeric_limits
#include <locale>     // for locale
#include <sstream>    // for istringstream, ostringstream

#include "step_control.h"

namespace xgboost::step {
namespace {
constexpr char kParameter[] = "step_control";
constexpr char kRequestedKey[] = "requested";
constexpr char kStateKey[] = "step_control_state";

/** @brief A number as text, since the numbers of our JSON have only single precision. */
Json Exact(double value) {
  std::ostringstream os;
  os.imbue(std::locale::classic());
  os.precision(std::numeric_limits<double>::max_digits10);
  os << value;
  return Json{String{os.str()}};
}

double Parse(Json const& text) {
  std::istringstream is{get<String const>(text)};
  is.imbue(std::locale::classic());
  double value = -1;
  CHECK(is >> value && value >= 0) << "Invalid `" << kStateKey << "` in the model.";
  return value;
}
}  // namespace

Mode StepControl::FindMode(Args const& args, Mode mode) const {
  for (auto const& arg : args) {
    if (arg.first != kParameter) {
      continue;
    }
    auto found = std::find_if(modes_.cbegin(), modes_.cend(),
                              [&](Mode const& each) { return each.name == arg.second; });
    if (found == modes_.cend()) {
      std::set<std::string> names;
      for (auto const& each : modes_) {
        names.insert(each.name);
      }
      std::string choices;
      for (auto const& name : names) {
        choices += (choices.empty() ? "'" : ", '") + name + "'";
      }
      LOG(FATAL) << "Invalid `step_control`. Got '" << arg.second << "', but the valid values are "
                 << choices << ".";
    }
    mode = *found;
  }
  return mode;
}

hooks::Commit StepControl::Configure(Args const& args, std::set<std::string>* used) {
  // Schedules set the learning rate before every round, and it cannot affect a gradient.
  if (!std::all_of(args.cbegin(), args.cend(), [](auto const& arg) {
        return arg.first == "learning_rate" || arg.first == "eta";
      })) {
    this->ForgetEnd();
  }
  used->insert(kParameter);
  return [this, mode = this->FindMode(args, mode_)] { mode_ = mode; };
}

void StepControl::SaveConfig(hooks::GivenParams const& given, Json* learner) const {
  Args values{{kParameter, mode_.name}, {kRequestedKey, given.Has(kParameter) ? "1" : "0"}};
  hooks::SaveSection(kConfigSection, values, learner);
}

void StepControl::LoadConfig(Json const& learner, hooks::GivenParams* given) {
  auto values = hooks::LoadSection(kConfigSection, learner);
  mode_ = this->FindMode(values, modes_.front());
  if (std::count(values.cbegin(), values.cend(), Args::value_type{kRequestedKey, "1"}) != 0) {
    given->Set(kParameter);
  }
  this->ForgetEnd();
}

void StepControl::SaveModel(Json* learner) const {
  // Most models have no state, and stay identical to those of earlier versions.
  if (std::all_of(state_.cbegin(), state_.cend(), [](auto& item) { return item.second == 0; })) {
    return;
  }
  auto& saved = (*learner)[kStateKey] = Object{};
  for (auto const& [name, value] : state_) {
    saved[name] = Exact(value);
  }
}

void StepControl::LoadModel(Json const& learner) {
  for (auto& [name, value] : state_) {
    value = hooks::HasKey(learner, kStateKey) ? Parse(learner[kStateKey][name]) : 0.0;
  }
  // The learner frees what training held by saving and loading itself.
  start_ = {};
  end_ = {};
  buffers_ = {};
  kinks_ = {};
  this->ForgetEnd();
}
}  // namespace xgboost::step
