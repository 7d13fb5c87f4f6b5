/**
 * Copyright 2027, XGBoost Contributors
 * \file deviance_metric.cu
 * \brief Registers the pass of the deviance metrics for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "deviance_metric.h"
#include "power_variance_metric.h"

namespace xgboost::metric {
DMLC_REGISTRY_FILE_TAG(deviance_metric_cuda);

namespace {
common::CudaPass<power_variance::WeightedLoss<EvalDeviance>> const kDeviance;
}  // namespace
}  // namespace xgboost::metric
