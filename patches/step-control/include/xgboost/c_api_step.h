/**
 * Copyright 2027, XGBoost Contributors
 * \file c_api_step.h
 * \brief C API for custom objectives under step control, and for recording the steps taken.
 */
#ifndef XGBOOST_C_API_STEP_H_
#define XGBOOST_C_API_STEP_H_

#include <xgboost/c_api.h>

/** @brief One call of a custom objective. What it hands back must last until it is called again. */
typedef struct {  // NOLINT(*)
  /** @brief The pointer given to @ref XGBoosterUpdateWithObjective. */
  void* data;
  /** @brief Row-major on the host, and valid during the call. */
  float const* margins;
  bst_ulong n_rows;
  bst_ulong n_outputs;
  /** @brief The gradient, as JSON-encoded (CUDA) array interface of the margins' shape. */
  char const* out_grad;
  /** @brief The Hessian, likewise. */
  char const* out_hess;
  /** @brief The loss of each row, on the host. Either always set it, or never. */
  double const* out_loss;
} XGBObjectiveCall;

/**
 * @brief Evaluates a custom objective, and sets the call's `out_` fields.
 *
 * @return 0 on success. Anything else ends the round, and leaves the model as it was.
 */
XGB_EXTERN_C typedef int XGBCallbackObjective(XGBObjectiveCall* call);  // NOLINT(*)

/**
 * @brief Train one round on a custom objective, which step control may call several times.
 *
 * @param unchanged Nonzero if the objective is the same function as in this booster's last round.
 *                  Its last answer is then used again, which saves a call.
 * @return 0 on success, -1 on failure.
 */
XGB_DLL int XGBoosterUpdateWithObjective(BoosterHandle handle, DMatrixHandle dtrain, int iter,
                                         XGBCallbackObjective* objective, void* data,
                                         int unchanged);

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

#endif  // XGBOOST_C_API_STEP_H_
