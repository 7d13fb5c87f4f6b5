/**
 * Copyright 2027, XGBoost Contributors
 * \file c_api_step.h
 * \brief C API for custom objectives under step control.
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

#endif  // XGBOOST_C_API_STEP_H_
