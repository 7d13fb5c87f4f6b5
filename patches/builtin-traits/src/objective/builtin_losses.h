/**
 * Copyright 2027, XGBoost Contributors
 * \file builtin_losses.h
 * \brief The losses of the built-in objectives, which each returns among its traits.
 *
 * Their formulas are in loss_functions.h, aft_loss.h and cox_likelihood.h.
 */
#ifndef XGBOOST_OBJECTIVE_BUILTIN_LOSSES_H_
#define XGBOOST_OBJECTIVE_BUILTIN_LOSSES_H_

#include <vector>  // for vector

#include "curvature.h"  // for Curvature
#include "traits.h"     // for LossPtr, ObjTraits

namespace xgboost::common {
struct AFTParam;
}  // namespace xgboost::common

namespace xgboost::obj::loss {
LossPtr SquaredError();
LossPtr SquaredLog();
LossPtr SquaredLog1p();
LossPtr PseudoHuber(float slope, Curvature curvature);
LossPtr Logistic(float scale_pos_weight);
LossPtr Hinge();
LossPtr Softmax();
LossPtr Normal(float min_variance);
LossPtr Expectile(std::vector<float> const& alphas);
LossPtr Quantile(std::vector<float> const& alphas, float smoothing);
LossPtr AbsoluteError();
LossPtr Cox();
LossPtr Aft(common::AFTParam const& param);
}  // namespace xgboost::obj::loss

#endif  // XGBOOST_OBJECTIVE_BUILTIN_LOSSES_H_
