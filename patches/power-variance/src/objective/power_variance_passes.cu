/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_passes.cu
 * \brief Registers the passes of the power-variance objectives for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "power_variance_passes.h"
#include "row_loss.h"

namespace xgboost::obj {
DMLC_REGISTRY_FILE_TAG(power_variance_passes_cuda);

namespace {
common::CudaPass<WritePowerVarianceGradient> const kGradient;
common::CudaPass<Exponentiate> const kTransform;
common::CudaPass<TermsAtOffset> const kTermsAtOffset;
common::CudaPass<LossTerm<PowerVarianceFn>> const kLoss;
}  // namespace
}  // namespace xgboost::obj
