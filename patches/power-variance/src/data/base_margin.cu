/**
 * Copyright 2027, XGBoost Contributors
 * \file base_margin.cu
 * \brief Checks of the base margin on the device.
 */
#include <cstddef>  // for size_t

#include "../common/algorithm.cuh"       // for AllOf
#include "../common/cuda_context.cuh"    // for CUDAContext
#include "../common/device_helpers.cuh"  // for MakeIndexTransformIter
#include "../common/optional_weight.h"   // for MakeOptionalWeights
#include "base_margin.h"

namespace xgboost::data::cuda_impl {
void CheckBaseMargin(Context const* ctx, linalg::Matrix<float> const& margin) {
  if (margin.Empty()) {
    return;
  }
  auto const* values = margin.Data()->ConstDevicePointer();
  if (!common::AllOf(ctx->CUDACtx()->CTP(), values, values + margin.Size(), IsValidBaseMargin{})) {
    data::CheckBaseMargin(margin);
  }
}

void CheckExposures(Context const* ctx, MetaInfo const& info) {
  if (info.base_margin_.Empty() || info.base_margin_.Size() != info.labels.Size()) {
    return;
  }
  auto margins = info.base_margin_.View(ctx->Device()).Values();
  auto labels = info.labels.View(ctx->Device()).Values();
  auto weights = common::MakeOptionalWeights(ctx->Device(), info.weights_);
  auto n_targets = info.labels.Shape(1);
  auto possible = dh::MakeIndexTransformIter([=] XGBOOST_DEVICE(std::size_t i) {
    return !IsUnexposedEvent(margins[i], labels[i], weights[i / n_targets]);
  });
  if (!common::AllOf(ctx->CUDACtx()->CTP(), possible, possible + margins.size(),
                     [] XGBOOST_DEVICE(bool ok) { return ok; })) {
    data::CheckExposures(info);
  }
}
}  // namespace xgboost::data::cuda_impl
