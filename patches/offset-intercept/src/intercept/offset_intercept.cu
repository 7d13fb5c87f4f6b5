/**
 * Copyright 2027, XGBoost Contributors
 * \file offset_intercept.cu
 * \brief Registers the pass that shifts the margins for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "offset_intercept.h"

namespace xgboost::intercept {
DMLC_REGISTRY_FILE_TAG(offset_intercept_cuda);

namespace {
common::CudaPass<ShiftMargins> const kShiftMargins;
}  // namespace
}  // namespace xgboost::intercept
