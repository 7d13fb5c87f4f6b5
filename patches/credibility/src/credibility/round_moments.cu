/**
 * Copyright 2027, XGBoost Contributors
 * \file round_moments.cu
 * \brief Registers the sums for credibility for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "round_moments.h"

namespace xgboost::credibility {
DMLC_REGISTRY_FILE_TAG(round_moments_cuda);

namespace {
common::CudaPass<RoundColumn> const kRoundColumn;
}  // namespace
}  // namespace xgboost::credibility
