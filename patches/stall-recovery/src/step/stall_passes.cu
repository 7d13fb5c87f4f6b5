/**
 * Copyright 2027, XGBoost Contributors
 * \file stall_passes.cu
 * \brief Registers the passes of stall recovery for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "stall_passes.h"

namespace xgboost::step::pass {
DMLC_REGISTRY_FILE_TAG(stall_passes_cuda);

namespace {
common::CudaPass<FlooredCurvature> const kFlooredCurvature;
common::CudaPass<SumCurvature> const kSumCurvature;
common::CudaPass<WriteFlooredCurvature> const kWriteFlooredCurvature;
}  // namespace
}  // namespace xgboost::step::pass
