/**
 * Copyright 2027, XGBoost Contributors
 * \file passes.cu
 * \brief Registers the guard's passes for CUDA.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "../common/pass_by_part.cuh"
#include "passes.h"
#include "slope.h"

namespace xgboost::step::pass {
DMLC_REGISTRY_FILE_TAG(step_passes_cuda);

namespace {
common::CudaPass<AddPairs> const kAddPairs;
common::CudaPass<MixShifts> const kMixShifts;
common::CudaPass<NotFinite> const kNotFinite;
common::CudaPass<NumberLeaves> const kNumberLeaves;
common::CudaPass<ScaleDirection> const kScaleDirection;
common::CudaPass<SlopeTerm> const kSlopeTerm;
common::CudaPassByPart<SlopeByPart> const kSlopeByPart;
common::CudaPassByPart<StoredByPart> const kStoredByPart;
}  // namespace
}  // namespace xgboost::step::pass
