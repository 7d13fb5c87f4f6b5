/**
 * Copyright 2027, XGBoost Contributors
 * \file base_margin.cu
 * \brief Registers the checks of the base margin for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "base_margin.h"

namespace xgboost::data {
DMLC_REGISTRY_FILE_TAG(base_margin_cuda);

namespace {
common::CudaPass<CountInvalidMargins> const kCountInvalidMargins;
common::CudaPass<CountUnexposedEvents> const kCountUnexposedEvents;
}  // namespace
}  // namespace xgboost::data
