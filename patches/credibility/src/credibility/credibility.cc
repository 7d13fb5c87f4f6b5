/**
 * Copyright 2027, XGBoost Contributors
 * \file credibility.cc
 * \brief The `credibility` parameter.
 */
#include "credibility.h"

#include <dmlc/registry.h>

#include <algorithm>  // for max, min
#include <cmath>      // for isfinite
#include <limits>     // for numeric_limits
#include <optional>   // for optional
#include <utility>    // for move
#include <vector>     // for vector

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../common/pass.h"                  // for RunPass
#include "../hooks/round.h"                  // for Round, TreeGroup
#include "../objective/loss.h"               // for Loss
#include "penalties.h"                       // for ByDispersion, ByMeanCurvature

namespace xgboost::credibility {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(round_moments_cuda);
#endif

struct CredibilityParam : public XGBoostParameter<CredibilityParam> {
  double credibility{1.0};

  DMLC_DECLARE_PARAMETER(CredibilityParam) {
    DMLC_DECLARE_FIELD(credibility)
        .set_default(1.0)
        .describe("Strength of the estimated regularisation. 0 gives the fixed defaults.");
  }
};
DMLC_REGISTER_PARAMETER(CredibilityParam);

namespace {
constexpr char kConfigKey[] = "credibility_param";
constexpr char kParameter[] = "credibility";
// Setting this asks for XGBoost's own splits of categorical features.
constexpr char kOneHot[] = "max_cat_to_onehot";

/** @brief One of the three penalties. */
struct Field {
  char const* name;
  char const* alias;
  float fixed_default;
  float tree::TrainParam::* value;
  double Penalties::* estimate;
  bool tree::NodeRule::* scales;

  [[nodiscard]] bool IsGiven(hooks::GivenParams const& given) const {
    return given.Has(name) || given.Has(alias);
  }
};
constexpr Field kFields[] = {
    {"reg_lambda", "lambda", 1.0f, &tree::TrainParam::reg_lambda, &Penalties::reg_lambda,
     &tree::NodeRule::scales_lambda},
    {"min_child_weight", "min_child_weight", 1.0f, &tree::TrainParam::min_child_weight,
     &Penalties::min_child_weight, &tree::NodeRule::scales_min_child_weight},
    {"min_split_loss", "gamma", 0.0f, &tree::TrainParam::min_split_loss, &Penalties::min_split_loss,
     &tree::NodeRule::scales_min_split_loss}};

CredibilityParam AsParam(double strength) {
  auto param = hooks::Updated(CredibilityParam{}, {});
  param.credibility = strength;
  return param;
}

double Checked(CredibilityParam const& param) {
  if (!(std::isfinite(param.credibility) && param.credibility >= 0)) {
    LOG(FATAL) << "`credibility` must be finite and at least 0. Got " << param.credibility << ".";
  }
  return param.credibility;
}

using Rule = Penalties (*)(RoundMoments<double> const&);

/** @brief How the penalties of this round are estimated, or null if they cannot be. */
Rule RuleFor(hooks::Round const& round) {
  // The SYCL updater reads its own copy of the penalties, so it would never see an estimate.
  if (round.ctx->IsSycl() || !round.booster_traits.tree_param) {
    return nullptr;
  }
  switch (round.traits.unit) {
    case obj::Unit::kDispersion:
      return &ByDispersion;
    case obj::Unit::kLabel:
      return &ByMeanCurvature;
    case obj::Unit::kFixed:
      break;
  }
  return nullptr;
}

/** @brief The moments of each of the group's outputs, over all workers. */
std::vector<RoundMoments<double>> SumMoments(hooks::Round const& round,
                                             hooks::TreeGroup const& group) {
  auto const* ctx = round.ctx;
  auto const& offsets = *round.Info().base_margin_.Data();
  // An offset that needs an intercept is an exposure. One that brings its own is an earlier
  // model, and counting that as learned makes training on it the same as going on with it.
  auto is_exposure =
      !offsets.Empty() && (round.model->boost_from_average || round.trees_hold_intercept);

  auto n_rows = group.gpair.Shape(0);
  std::vector<RoundMoments<double>> sums(group.gpair.Shape(1));
  auto* faster = common::FasterOnHost<RoundMomentsKernel>(ctx);
  for (std::size_t k = 0; k < sums.size() && n_rows != 0; ++k) {
    auto output = group.index + k;
    RoundColumn column{
        reinterpret_cast<float const*>(common::ForReading(ctx, *group.gpair.Data()) + k),
        sums.size(), common::ForReading(ctx, *round.margins) + output,
        is_exposure ? common::ForReading(ctx, offsets) + output : nullptr,
        round.model->OutputLength()};
    sums[k] = faster ? faster(ctx, column, n_rows) : common::RunPass(ctx, n_rows, column);
  }
  return collective::SumOverWorkers(ctx, std::move(sums));
}

/**
 * @brief The penalties of a tree, which may have several outputs in each leaf.
 *
 * Such a tree has one `lambda`, and takes the smallest so that no output is frozen. Its gain is the
 * sum over the outputs, so their thresholds add up.
 */
Penalties ForTree(Rule rule, std::vector<RoundMoments<double>> const& sums) {
  Penalties tree;
  for (auto const& sum : sums) {
    auto output = rule(sum);
    if (output.reg_lambda > 0 && (tree.reg_lambda == 0 || output.reg_lambda < tree.reg_lambda)) {
      tree.reg_lambda = output.reg_lambda;
      tree.min_child_weight = output.min_child_weight;
      tree.dispersion = output.dispersion;
    }
    tree.min_split_loss += output.min_split_loss;
  }
  return tree;
}
}  // namespace

hooks::Commit Credibility::Configure(Args const& args, std::set<std::string>* used) {
  auto strength = Checked(hooks::Updated(AsParam(strength_), args, used));
  return [this, strength] { strength_ = strength; };
}

void Credibility::SaveConfig(hooks::GivenParams const& given, Json* learner) const {
  auto values = hooks::ValuesOf(AsParam(strength_));
  values.emplace_back("requested", given.Has(kParameter) ? "1" : "0");
  for (auto const& field : kFields) {
    values.emplace_back(field.name, field.IsGiven(given) ? "given" : "estimated");
  }
  values.emplace_back(kOneHot, given.Has(kOneHot) ? "given" : "estimated");
  hooks::SaveSection(kConfigKey, values, learner);
}

void Credibility::LoadConfig(Json const& learner, hooks::GivenParams* given) {
  if (!hooks::HasKey(learner, kConfigKey)) {
    strength_ = 0.0;  // It was saved by a version with fixed defaults, and goes on with them.
    return;
  }
  auto text = [&](char const* key) { return get<String const>(learner[kConfigKey][key]); };
  strength_ = Checked(hooks::Updated(CredibilityParam{}, {{kParameter, text(kParameter)}}));
  if (text("requested") == "1") {
    given->Set(kParameter);
  }
  for (auto const& [name, value] : hooks::LoadSection(kConfigKey, learner)) {
    if (value == "given") {
      given->Set(name);
    }
  }
}

void Credibility::CheckRound(hooks::Round const& round) const {
  if (strength_ != 0 && round.Given().Has(kParameter) && !RuleFor(round)) {
    LOG(FATAL) << "`credibility=" << strength_
               << "` applies only to trees on the built-in Poisson, Tweedie, Gamma, pseudo-Huber "
                  "and normal objectives, on the CPU or CUDA. Leave it unset, or set it to 0.";
  }
}

void Credibility::BeforeTrees(hooks::Round const& round, hooks::TreeGroup const& group) {
  auto rule = RuleFor(round);
  if (!rule || strength_ == 0) {
    return;
  }
  // A value can also be set by editing a saved configuration.
  auto* param = group.param;
  std::vector<Field> unset;
  for (auto const& field : kFields) {
    if (!field.IsGiven(round.Given()) && param->*field.value == field.fixed_default) {
      unset.push_back(field);
    }
  }
  auto by_node = round.traits.unit == obj::Unit::kDispersion && round.ctx->IsCPU() &&
                 !group.trees.front()->IsMultiTarget();
  auto on_sets = by_node && !round.Given().Has(kOneHot) &&
                 param->max_cat_to_onehot == tree::TrainParam{}.max_cat_to_onehot;
  // With every penalty set, only factors need the estimate. A worker with no rows may know of none.
  if (unset.empty() &&
      !(on_sets && collective::SumOverWorkers(round.ctx, round.Info().HasCategorical()) != 0)) {
    return;
  }

  auto sums = SumMoments(round, group);
  auto penalties = ForTree(rule, sums);
  node_rule_ = {};
  // A forest has to find in one round what boosting finds in many, and averaging tames its leaves.
  penalties.reg_lambda *= strength_ / group.trees.size();
  // Lower limits than these let noise in, and each round then sees less of it and lowers them more.
  penalties.min_child_weight *= std::max(strength_, 1.0);
  penalties.min_split_loss *= std::max(strength_, 1.0);
  for (auto const& field : unset) {
    param->*field.value =
        std::min<double>(penalties.*field.estimate, std::numeric_limits<float>::max());
    node_rule_.*field.scales = true;
  }
  if (by_node) {
    node_rule_.dispersion = penalties.dispersion;
    node_rule_.root = param->subsample < 1 ? std::nullopt : std::optional{OfRoot(sums.front())};
    node_rule_.splits_on_sets = on_sets;
    if (auto const& loss = round.traits.loss; loss && loss->Shape().certified) {
      // A row's step comes to its upper limit, 1 / c, as the label outgrows the prediction.
      node_rule_.label_share = 1 / loss->Shape().certified->high;
    }
    node_rule_.strength = strength_;
    param->node_rule = &node_rule_;
  }
}
}  // namespace xgboost::credibility
