/**
 * Copyright 2027, XGBoost Contributors
 * \file c_api_step_log.cc
 * \brief C API for recording the step of each round.
 */
#include "xgboost/c_api_step_log.h"

#include <vector>  // for vector

#include "../step/step_log.h"  // for StepLog
#include "c_api_error.h"       // for API_BEGIN, API_END
#include "xgboost/learner.h"   // for Learner

using namespace xgboost;  // NOLINT

XGB_DLL int XGBoosterRecordSteps(BoosterHandle handle, int enable) {
  API_BEGIN();
  CHECK_HANDLE();
  static_cast<Learner*>(handle)->GetStepLog().SetRecording(enable != 0);
  API_END();
}

XGB_DLL int XGBoosterTakeSteps(BoosterHandle handle, xgboost::bst_ulong* out_n_rounds,
                               double const** out_steps) {
  API_BEGIN();
  CHECK_HANDLE();
  xgboost_CHECK_C_ARG_PTR(out_n_rounds);
  xgboost_CHECK_C_ARG_PTR(out_steps);
  static_assert(sizeof(step::Record) == 6 * sizeof(double));
  static thread_local std::vector<step::Record> records;
  records = static_cast<Learner*>(handle)->GetStepLog().TakeRecords();
  *out_n_rounds = records.size();
  *out_steps = reinterpret_cast<double const*>(records.data());
  API_END();
}
