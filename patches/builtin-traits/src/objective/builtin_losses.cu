/**
 * Copyright 2027, XGBoost Contributors
 * \file builtin_losses.cu
 * \brief Registers the passes of the built-in losses for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "loss_functions.h"
#include "row_loss.h"
#include "survival_passes.h"

namespace xgboost::obj::loss {
DMLC_REGISTRY_FILE_TAG(builtin_losses_cuda);

namespace {
#define XGBOOST_REGISTER_LOSS(Fn) common::CudaPass<LossTerm<Fn>> const k##Fn;
XGBOOST_EACH_LOSS_FUNCTION(XGBOOST_REGISTER_LOSS)
#undef XGBOOST_REGISTER_LOSS

common::CudaPass<AftTerm<NormalNoise>> const kAftNormal;
common::CudaPass<AftTerm<LogisticNoise>> const kAftLogistic;
common::CudaPass<AftTerm<ExtremeNoise>> const kAftExtreme;
common::CudaPass<WriteMargin> const kWriteMargin;
}  // namespace
}  // namespace xgboost::obj::loss
