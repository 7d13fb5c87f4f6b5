/**
 * Copyright 2027, XGBoost Contributors
 * \file block_gradient.h
 * \brief CPU gradient kernels that work on plain arrays, a block at a time.
 */
#ifndef XGBOOST_OBJECTIVE_BLOCK_GRADIENT_H_
#define XGBOOST_OBJECTIVE_BLOCK_GRADIENT_H_

#include <cstddef>  // for size_t

#include "../common/simd_blocks.h"  // for BlockWeights, ThreadsFor
#include "elementwise_objective.h"  // for GradientKernel

namespace xgboost::obj::elementwise {
/** @brief The elements of one block, each with its weight. */
struct GradientBlock {
  float const* margins;
  float const* labels;
  float const* weights;
  std::size_t size;
  GradientPair* out;
};

/** @brief A loop over plain pointers, which compilers vectorise if the gradient is arithmetic. */
template <typename GradientFn>
void FillBlock(GradientFn gradient, GradientBlock block) {
  for (std::size_t i = 0; i < block.size; ++i) {
    block.out[i] = gradient(block.margins[i], block.labels[i], block.weights[i]);
  }
}

template <typename GradientFn, void (*kFill)(GradientFn, GradientBlock)>
void BlockGradientCpu(Context const* ctx, HostDeviceVector<float> const& preds,
                      MetaInfo const& info, bst_target_t n_targets, GradientFn gradient,
                      linalg::Matrix<GradientPair>* out_gpair) {
  namespace simd = common::simd;
  out_gpair->SetDevice(DeviceOrd::CPU());
  out_gpair->Reshape(info.num_row_, n_targets);
  CHECK(info.labels.HostView().CContiguous());
  auto size = out_gpair->Size();
  CHECK(preds.Size() == size && info.labels.Size() == size) << "Invalid shape of labels.";
  auto const* margins = preds.ConstHostPointer();
  auto const* labels = info.labels.Data()->ConstHostPointer();
  auto row_weights = info.weights_.ConstHostSpan();
  auto* out = out_gpair->Data()->HostPointer();
  common::ParallelFor1d<simd::kBlockSize>(size, simd::ThreadsFor(ctx, size), [&](auto block) {
    auto begin = block.begin();
    simd::BlockWeights weights{row_weights, n_targets, begin, block.Size()};
    kFill(gradient, {margins + begin, labels + begin, weights.Data(), block.Size(), out + begin});
  });
}

template <typename GradientFn, void (*kFill)(GradientFn, GradientBlock) = &FillBlock<GradientFn>>
auto RegisterBlockGradientCpu() {
  return common::KernelRegistration<GradientKernel<GradientFn>>{
      DeviceOrd::kCPU, &BlockGradientCpu<GradientFn, kFill>};
}
}  // namespace xgboost::obj::elementwise

#endif  // XGBOOST_OBJECTIVE_BLOCK_GRADIENT_H_
