/**
 * Copyright 2027, XGBoost Contributors
 * \file deviance_metric.cu
 * \brief CUDA kernel of the deviance metrics.
 */
#include <dmlc/registry.h>

#include "deviance_metric.h"
#include "power_variance_metric.cuh"

namespace xgboost::metric {
DMLC_REGISTRY_FILE_TAG(deviance_metric_cuda);

namespace {
auto const kRegisterDevianceCuda = power_variance::RegisterEvalCuda<EvalDeviance>();
}  // namespace
}  // namespace xgboost::metric
