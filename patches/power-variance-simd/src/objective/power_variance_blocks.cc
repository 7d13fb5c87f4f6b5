/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_blocks.cc
 * \brief Shares the rows among threads, for the vector kernels of the power-variance objectives.
 */
#include <dmlc/registry.h>

#include <atomic>   // for atomic
#include <cstddef>  // for size_t

#include "../common/kernel.h"           // for KernelRegistration
#include "../common/simd_blocks.h"      // for BlockWeights, ThreadsFor
#include "../common/threading_utils.h"  // for ParallelFor1d
#include "../data/base_margin.h"        // for CheckExposures, IsUnexposedEvent
#include "power_variance_passes.h"      // for PowerVarianceGradientKernel
#include "power_variance_simd.h"        // for PowerVarianceSimd

namespace xgboost::obj {
DMLC_REGISTRY_FILE_TAG(power_variance_blocks);

namespace {
namespace simd = common::simd;

void GradientCpu(Context const* ctx, HostDeviceVector<float> const& preds, MetaInfo const& info,
                 bst_target_t n_targets, PowerVarianceGradient fn,
                 linalg::Matrix<GradientPair>* out_gpair) {
  auto const* margins = preds.ConstHostPointer();
  auto const* labels = info.labels.Data()->ConstHostPointer();
  auto row_weights = info.weights_.ConstHostSpan();
  auto* gpairs = out_gpair->Data()->HostPointer();

  auto kernel = simd::Dispatch([](auto isa) { return &PowerVarianceSimd<isa>::Gradient; });
  // A row with no exposure is always among the leftovers, so looking there costs nothing.
  std::atomic<bool> suspect{false};
  auto size = preds.Size();
  common::ParallelFor1d<simd::kBlockSize>(size, simd::ThreadsFor(ctx, size), [&](auto block) {
    auto begin = block.begin();
    simd::BlockWeights weights{row_weights, n_targets, begin, block.Size()};
    simd::Leftovers leftovers;
    kernel(fn, margins + begin, labels + begin, weights.Data(), block.Size(), gpairs + begin,
           &leftovers);
    for (auto offset : common::Span{leftovers.index, leftovers.size}) {
      auto i = begin + offset;
      auto weight = weights.Data()[offset];
      gpairs[i] = fn.Wide(margins[i], labels[i], weight);
      if (data::IsUnexposedEvent(margins[i], labels[i], weight)) {
        suspect = true;
      }
    }
  });
  if (suspect) {
    data::CheckExposures(ctx, info);
  }
}

void PredTransformCpu(Context const* ctx, HostDeviceVector<float>* preds) {
  auto kernel = simd::Dispatch([](auto isa) { return &PowerVarianceSimd<isa>::PredTransform; });
  auto* all_values = preds->HostPointer();
  auto size = preds->Size();
  common::ParallelFor1d<simd::kBlockSize>(size, simd::ThreadsFor(ctx, size), [&](auto block) {
    auto* values = all_values + block.begin();
    simd::Leftovers leftovers;
    kernel(values, block.Size(), &leftovers);
    for (auto i : common::Span{leftovers.index, leftovers.size}) {
      values[i] = simd::Exp(values[i]);
    }
  });
}

common::KernelRegistration<PowerVarianceGradientKernel> const kGradientCpu{DeviceOrd::kCPU,
                                                                           &GradientCpu};
common::KernelRegistration<PowerVariancePredTransformKernel> const kPredTransformCpu{
    DeviceOrd::kCPU, &PredTransformCpu};
}  // namespace
}  // namespace xgboost::obj
