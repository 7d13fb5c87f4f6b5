/**
 * Copyright 2027, XGBoost Contributors
 * \file survival_loss.cc
 * \brief The losses of the two survival objectives, each with its traits.
 */
#include <algorithm>  // for min
#include <memory>     // for make_shared
#include <vector>     // for vector

#include "../common/error_msg.h"        // for Unreachable
#include "../common/numeric.h"          // for TransformReduce
#include "../common/optional_weight.h"  // for OptionalWeights
#include "../common/survival_util.h"    // for AFTParam
#include "aft_loss.h"                   // for AftRowLoss
#include "cox_likelihood.h"             // for CoxLikelihood
#include "loss.h"

namespace xgboost::obj::loss {
namespace {
class CoxLoss : public Loss {
 public:
  using Loss::Loss;

  double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                  double*) const override {
    std::vector<double> margins(point.n_rows);
    for (std::size_t i = 0; i < margins.size(); ++i) {
      margins[i] = point.Margin(i);
    }
    return CoxLikelihood{ctx, info, margins}.Loss();
  }
};

template <typename Noise>
class AftLoss : public Loss {
 public:
  /** @param reliable_tail The gradient, in units of 1 / sigma, up to which 1 - CDF has digits. */
  AftLoss(double sigma, double reliable_tail)
      : Loss{MakeTraits(reliable_tail / sigma)}, sigma_{sigma} {}

  double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                  double* terms) const override {
    auto lower = info.labels_lower_bound_.ConstHostSpan();
    auto upper = info.labels_upper_bound_.ConstHostSpan();
    common::OptionalWeights weights{info.weights_.ConstHostSpan()};
    return common::TransformReduce(point.n_rows, ctx->Threads(), 0.0, [&](std::size_t i) {
      auto row = point.Row(i);
      auto loss = AftRowLoss<Noise>(point.Margin(row), lower[row], upper[row], sigma_);
      loss = weights[row] == 0 ? 0.0 : weights[row] * loss;
      if (terms) {
        terms[i] = loss;
      }
      return loss;
    });
  }

 private:
  static LossTraits MakeTraits(double reliable_gradient) {
    LossTraits traits;  // All three densities are log-concave, so the loss is convex.
    traits.can_stall = true;
    traits.exact_gradient_limit = 0.999 * std::min(common::aft::kMaxGradient, reliable_gradient);
    return traits;
  }

  double sigma_;
};
}  // namespace

LossPtr Cox() {
  LossTraits traits;
  traits.terms = LossTerms::kWhole;
  return std::make_shared<CoxLoss>(traits);
}

LossPtr Aft(common::AFTParam const& param) {
  auto sigma = param.aft_loss_distribution_scale;
  switch (param.aft_loss_distribution) {
    case common::ProbabilityDistributionType::kNormal:
      return std::make_shared<AftLoss<NormalNoise>>(sigma, 6.0);
    case common::ProbabilityDistributionType::kLogistic:
      return std::make_shared<AftLoss<LogisticNoise>>(sigma, common::simd::kInf);
    case common::ProbabilityDistributionType::kExtreme:
      return std::make_shared<AftLoss<ExtremeNoise>>(sigma, 20.0);
  }
  error::Unreachable();
  return nullptr;
}
}  // namespace xgboost::obj::loss
