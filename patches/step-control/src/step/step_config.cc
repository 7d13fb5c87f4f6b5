/**
 * Copyright 2027, XGBoost Contributors
 * \file step_config.cc
 * \brief Configuring, saving and loading step control.
 */
#include <algorithm>  // for all_of
#include <locale>     // for locale
#include <sstream>    // for istringstream, ostringstream

#include "step_control.h"

namespace xgboost::step {
namespace {
constexpr char kConfigKey[] = "step_control_param";
constexpr char kRequestedKey[] = "requested";
constexpr char kStateKey[] = "step_control_state";

// As text, since the numbers of our JSON are single precision.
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

bool Has(Json const& object, char const* key) { return get<Object const>(object).count(key) != 0; }
}  // namespace

std::set<std::string> StepControl::Configure(Args const& args) {
  auto used = param_.Configure(args);
  requested_ = requested_ || used.count("step_control") != 0;
  // Schedules set the learning rate before every round, and it cannot affect a gradient.
  if (!std::all_of(args.cbegin(), args.cend(), [](auto const& arg) {
        return arg.first == "learning_rate" || arg.first == "eta";
      })) {
    this->Forget();
  }
  return used;
}

void StepControl::SaveConfig(Json* learner) const {
  Json config{ToJson(param_)};
  config[kRequestedKey] = String{requested_ ? "1" : "0"};
  (*learner)[kConfigKey] = config;
}

void StepControl::LoadConfig(Json const& learner) {
  Args args;
  requested_ = false;
  if (Has(learner, kConfigKey)) {
    for (auto const& [key, value] : get<Object const>(learner[kConfigKey])) {
      args.emplace_back(key, get<String const>(value));
      requested_ = requested_ || args.back() == Args::value_type{kRequestedKey, "1"};
    }
  }
  StepParam param{};
  param.Configure(args);
  param_ = param;
  this->Forget();
}

void StepControl::SaveModel(Json* learner) const {
  // Most models have no state, and stay identical to those of earlier versions.
  if (state_.cubic_constant != 0 || state_.radius != 0) {
    auto& state = (*learner)[kStateKey] = Object{};
    state["cubic_constant"] = Exact(state_.cubic_constant);
    state["adapted_from"] = Exact(state_.adapted_from);
    state["radius"] = Exact(state_.radius);
  }
}

void StepControl::LoadModel(Json const& learner) {
  state_ = {};
  if (Has(learner, kStateKey)) {
    auto const& state = learner[kStateKey];
    state_ = {Parse(state["cubic_constant"]), Parse(state["adapted_from"]), Parse(state["radius"])};
  }
  // The learner frees what training held by saving and loading itself.
  start_ = {};
  end_ = {};
  buffers_ = {};
  kinks_ = {};
  this->Forget();
}
}  // namespace xgboost::step
