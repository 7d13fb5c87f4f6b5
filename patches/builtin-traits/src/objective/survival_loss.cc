/**
 * Copyright 2027, XGBoost Contributors
 * \file survival_loss.cc
 * \brief The losses of the two survival objectives, each with its shape.
 */
#include <algorithm>  // for min
#include <memory>     // for make_shared

#include "../common/error_msg.h"      // for Unreachable
#include "../common/pass.h"           // for RunPass
#include "../common/survival_util.h"  // for AFTParam
#include "builtin_losses.h"
#include "cox_likelihood.h"   // for CoxLikelihood
#include "survival_passes.h"  // for AftTerm, WriteMargin

namespace xgboost::obj::loss {
namespace {
class CoxLoss : public Loss {
 public:
  using Loss::Loss;

  double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                  double*) const override {
    HostDeviceVector<double> margins;
    common::RunPass(ctx, point.n_rows,
                    WriteMargin{point, common::ForWriting(ctx, &margins, point.n_rows)});
    return CoxLikelihood{ctx, info, margins.ConstHostVector()}.Loss();
  }
};

template <typename Noise>
class AftLoss : public Loss {
 public:
  /** @param reliable_tail The gradient, in units of 1 / sigma, up to which 1 - CDF has digits. */
  AftLoss(double sigma, double reliable_tail)
      : Loss{MakeShape(reliable_tail / sigma)}, sigma_{sigma} {}

  double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                  double* terms) const override {
    AftTerm<Noise> term{point,
                        common::ForReading(ctx, info.labels_lower_bound_),
                        common::ForReading(ctx, info.labels_upper_bound_),
                        common::WeightsForReading(ctx, info.weights_),
                        sigma_,
                        terms};
    return common::RunPass(ctx, point.n_rows, term);
  }

 private:
  static LossShape MakeShape(double reliable_gradient) {
    LossShape shape;  // All three densities are log-concave, so the loss is convex.
    shape.can_stall = true;
    // A gradient that was clipped to the limit may be a little below it once it is a float.
    constexpr double kBelowRounding = 0.999;
    shape.exact_gradient_limit =
        kBelowRounding * std::min(common::aft::kMaxGradient, reliable_gradient);
    return shape;
  }

  double sigma_;
};
}  // namespace

LossPtr Cox() {
  LossShape shape;
  shape.terms = LossTerms::kWhole;
  return std::make_shared<CoxLoss>(shape);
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
