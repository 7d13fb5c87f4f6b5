/**
 * Copyright 2027, XGBoost Contributors
 * \file deviance_loss_simd.cc
 * \brief Vector kernel of the deviance metrics, built for each instruction set.
 */
#include "deviance_loss.h"            // for DevianceLoss
#include "power_variance_loss_sum.h"  // for LossSimd

namespace xgboost::metric {
template struct LossSimd<common::simd::kTarget, DevianceLoss>;
}  // namespace xgboost::metric
