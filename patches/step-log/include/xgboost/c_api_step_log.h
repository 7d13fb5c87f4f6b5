/**
 * Copyright 2027, XGBoost Contributors
 * \file c_api_step_log.h
 * \brief C API for recording the step of each round.
 */
#ifndef XGBOOST_C_API_STEP_LOG_H_
#define XGBOOST_C_API_STEP_LOG_H_

#include <xgboost/c_api.h>

/** @brief Start or stop recording the step of each round. Recording does not change the model. */
XGB_DLL int XGBoosterRecordSteps(BoosterHandle handle, int enable);

/**
 * @brief Take the rounds recorded since the last call.
 *
 * @param out_steps Six numbers for each round, NaN where there is none, valid until this thread's
 *                  next call:
 *   - loss: after the round, for each unit of weight.
 *   - delta: sqrt(|sum g f|), for the round's trees f as grown, before the learning rate.
 *   - alpha: the factor applied. Factors for each leaf are averaged, weighted by their delta^2.
 *   - cubic_constant: the C of AICN, or the median of those accepted by the leaves.
 *   - cosine: delta / sqrt(sum g^2 / h).
 *   - trials: the factors that the adaptive rule tested, and the shorter ones that the guard did.
 */
XGB_DLL int XGBoosterTakeSteps(BoosterHandle handle, bst_ulong* out_n_rounds,
                               double const** out_steps);

#endif  // XGBOOST_C_API_STEP_LOG_H_
