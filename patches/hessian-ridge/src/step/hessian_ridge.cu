/**
 * Copyright 2027, XGBoost Contributors
 * \file hessian_ridge.cu
 * \brief Registers the pass that adds the ridge for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "hessian_ridge.h"

namespace xgboost::step {
DMLC_REGISTRY_FILE_TAG(hessian_ridge_cuda);

namespace {
common::CudaPass<AddRidge> const kAddRidge;
}  // namespace
}  // namespace xgboost::step
