/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_loss_simd.cc
 * \brief Vector kernel of the Poisson, Tweedie and Gamma metrics, built for each instruction set.
 */
#include "power_variance_loss.h"      // for the losses
#include "power_variance_loss_sum.h"  // for LossSimd

namespace xgboost::metric {
template struct LossSimd<common::simd::kTarget, PoissonLoss>;
template struct LossSimd<common::simd::kTarget, TweedieLoss>;
template struct LossSimd<common::simd::kTarget, GammaDevianceLoss>;
}  // namespace xgboost::metric
