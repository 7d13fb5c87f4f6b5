/**
 * Copyright 2027, XGBoost Contributors
 * \file step_log.cu
 * \brief Registers the pass of the step log for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "step_log.h"

namespace xgboost::step {
DMLC_REGISTRY_FILE_TAG(step_log_cuda);

namespace {
common::CudaPass<FullStep> const kFullStep;
}  // namespace
}  // namespace xgboost::step
