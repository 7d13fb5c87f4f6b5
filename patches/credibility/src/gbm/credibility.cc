/**
 * Copyright 2027, XGBoost Contributors
 * \file credibility.cc
 * \brief The `credibility` parameter.
 */
#include "credibility.h"

#include <dmlc/registry.h>

#include <algorithm>  // for any_of, min
#include <cmath>      // for isfinite
#include <limits>     // for numeric_limits
#include <vector>     // for vector

#include "../collective/aggregator.h"         // for GlobalSum
#include "../collective/communicator-inl.h"   // for IsDistributed
#include "../common/kernel.h"                 // for DispatchKernel
#include "../common/pass.h"                   // for ForReading
#include "../objective/label_unit.h"          // for CurvatureFollowsLabelUnit
#include "../objective/power_variance_obj.h"  // for PowerVarianceObjective
#include "gbtree.h"                           // for GBTree
#include "penalties.h"                        // for ByDispersion, ByMeanCurvature

namespace xgboost::gbm {
DMLC_REGISTRY_LINK_TAG(round_moments);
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

struct Field {
  char const* name;
  char const* alias;
  float fixed_default;
  float tree::TrainParam::* value;
  double Penalties::* estimate;
};
constexpr Field kFields[] = {
    {"reg_lambda", "lambda", 1.0f, &tree::TrainParam::reg_lambda, &Penalties::reg_lambda},
    {"min_child_weight", "min_child_weight", 1.0f, &tree::TrainParam::min_child_weight,
     &Penalties::min_child_weight},
    {"min_split_loss", "gamma", 0.0f, &tree::TrainParam::min_split_loss,
     &Penalties::min_split_loss}};

using Rule = Penalties (*)(RoundMoments<double> const&);

Rule RuleFor(ObjFunction const* objective) {
  // The SYCL updater reads its own copy of the penalties, so it would never see an estimate.
  if (objective && objective->Ctx()->IsSycl()) {
    return nullptr;
  }
  if (dynamic_cast<obj::PowerVarianceObjective const*>(objective)) {
    return &ByDispersion;
  }
  return dynamic_cast<obj::CurvatureFollowsLabelUnit const*>(objective) ? &ByMeanCurvature
                                                                        : nullptr;
}

/** @brief What a round has to estimate from, besides the gradient pairs of each tree. */
struct Evidence {
  Context const* ctx;
  HostDeviceVector<float> const* margins;
  /** @brief Null or empty if all of the margins count as learned. */
  HostDeviceVector<float> const* offsets;
  bst_target_t n_outputs;

  /** @brief Over all workers, for each column of `gpair`. Its first is the output `first`. */
  [[nodiscard]] std::vector<RoundMoments<double>> Sum(linalg::Matrix<GradientPair> const& gpair,
                                                      bst_target_t first) const {
    auto on_device = [&](auto const& vector) { return common::ForReading(ctx, vector); };
    std::vector<RoundMoments<double>> sums(gpair.Shape(1));
    for (std::size_t k = 0; k < sums.size() && !gpair.Empty(); ++k) {
      RoundColumn column{reinterpret_cast<float const*>(on_device(*gpair.Data()) + k), sums.size(),
                         on_device(*margins) + first + k,
                         offsets && !offsets->Empty() ? on_device(*offsets) + first + k : nullptr,
                         n_outputs};
      sums[k] = common::DispatchKernel<RoundMomentsKernel>(ctx, column, gpair.Shape(0));
    }
    if (collective::IsDistributed()) {
      auto cpu = ctx->MakeCPU();
      auto values = linalg::MakeVec(reinterpret_cast<double*>(sums.data()),
                                    sums.size() * sizeof(sums[0]) / sizeof(double));
      collective::SafeColl(collective::GlobalSum(&cpu, values));
    }
    return sums;
  }
};

/** @brief A vector leaf has one `lambda`, which must freeze no output, and the sum of the gains. */
Penalties ForTree(Rule rule, std::vector<RoundMoments<double>> const& sums) {
  Penalties tree;
  for (auto const& sum : sums) {
    auto output = rule(sum);
    if (output.reg_lambda > 0 && (tree.reg_lambda == 0 || output.reg_lambda < tree.reg_lambda)) {
      tree.reg_lambda = output.reg_lambda;
      tree.min_child_weight = output.min_child_weight;
    }
    tree.min_split_loss += output.min_split_loss;
  }
  return tree;
}
}  // namespace

std::set<std::string> Credibility::Configure(Args const& args) {
  std::set<std::string> used;
  auto next = *this;
  for (auto const& arg : args) {
    if (arg.first == "credibility") {
      CredibilityParam param;
      used = UpdateAndGetUsedParameters(&param, Args{arg});
      if (!(std::isfinite(param.credibility) && param.credibility >= 0)) {
        LOG(FATAL) << "`credibility` must be finite and at least 0. Got " << arg.second << ".";
      }
      next.strength_ = param.credibility;
      next.requested_ = true;
    }
    for (std::size_t i = 0; i < given_.size(); ++i) {
      next.given_[i] |= arg.first == kFields[i].name || arg.first == kFields[i].alias;
    }
  }
  *this = next;
  return used;
}

void Credibility::SaveConfig(Json* learner) const {
  CredibilityParam param;
  param.credibility = strength_;
  Json config{ToJson(param)};
  config["requested"] = String{requested_ ? "1" : "0"};
  for (std::size_t i = 0; i < given_.size(); ++i) {
    config[kFields[i].name] = String{given_[i] ? "given" : "estimated"};
  }
  (*learner)[kConfigKey] = config;
}

void Credibility::LoadConfig(Json const& learner) {
  Credibility next;
  if (get<Object const>(learner).count(kConfigKey) == 0) {
    next.strength_ = 0.0;  // It was saved by a version with fixed defaults, and goes on with them.
  } else {
    auto text = [&](char const* key) { return get<String const>(learner[kConfigKey][key]); };
    next.Configure({{"credibility", text("credibility")}});
    next.requested_ = text("requested") == "1";
    for (std::size_t i = 0; i < given_.size(); ++i) {
      next.given_[i] = text(kFields[i].name) == "given";
    }
  }
  *this = next;
}

void Credibility::CheckApplies(ObjFunction const* objective, GradientBooster const& booster) const {
  if (!requested_ || strength_ == 0) {
    return;
  }
  if (!RuleFor(objective) || !dynamic_cast<GBTree const*>(&booster)) {
    LOG(FATAL) << "`credibility=" << strength_
               << "` applies only to trees on the built-in Poisson, Tweedie, Gamma, pseudo-Huber "
                  "and normal objectives, on the CPU or CUDA. Leave it unset, or set it to 0.";
  }
}

common::Cleanup Credibility::Attach(ObjFunction const* objective, MetaInfo const& info,
                                    LearnerModelState const& model,
                                    HostDeviceVector<float> const& margins,
                                    GradientBooster* booster) const {
  auto* trees = dynamic_cast<GBTree*>(booster);
  auto rule = RuleFor(objective);
  std::vector<Field> unset;
  for (std::size_t i = 0; trees && i < given_.size(); ++i) {
    // A value can also be set by editing a saved configuration.
    if (!given_[i] && trees->GetTreeParam().*kFields[i].value == kFields[i].fixed_default) {
      unset.push_back(kFields[i]);
    }
  }
  if (!rule || strength_ == 0 || unset.empty()) {
    return common::MakeCleanup([] {});
  }

  // An offset that needs an intercept is an exposure. One that brings its own is an earlier
  // model, and counting that as learned makes training on it the same as going on with it.
  auto is_exposure = model.boost_from_average || !trees->Intercept().folded.empty();
  Evidence evidence{objective->Ctx(), &margins, is_exposure ? info.base_margin_.Data() : nullptr,
                    model.OutputLength()};
  trees->SetRegularizer([=, strength = strength_](linalg::Matrix<GradientPair> const& gpair,
                                                  bst_target_t group, tree::TrainParam* param) {
    auto penalties = ForTree(rule, evidence.Sum(gpair, group));
    for (auto const& field : unset) {
      param->*field.value =
          std::min<double>(strength * penalties.*field.estimate, std::numeric_limits<float>::max());
    }
  });
  return common::MakeCleanup([trees] { trees->SetRegularizer(nullptr); });
}
}  // namespace xgboost::gbm
