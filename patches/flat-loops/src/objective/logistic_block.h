/**
 * Copyright 2027, XGBoost Contributors
 * \file logistic_block.h
 * \brief The logistic gradient of a block: the vector kernel, and then its leftovers.
 */
#ifndef XGBOOST_OBJECTIVE_LOGISTIC_BLOCK_H_
#define XGBOOST_OBJECTIVE_LOGISTIC_BLOCK_H_

#include "block_gradient.h"  // for GradientBlock
#include "logistic_obj.h"    // for LogisticGradient
#include "logistic_simd.h"   // for LogisticSimd

namespace xgboost::obj {
inline void FillLogisticBlock(LogisticGradient gradient, elementwise::GradientBlock block) {
  auto kernel = common::simd::Dispatch([](auto isa) { return &LogisticSimd<isa>::Gradient; });
  common::simd::Leftovers leftovers;
  kernel(gradient.scale_pos_weight, block.margins, block.labels, block.weights, block.size,
         reinterpret_cast<float*>(block.out), &leftovers);
  for (auto i : common::Span{leftovers.index, leftovers.size}) {
    block.out[i] = gradient(block.margins[i], block.labels[i], block.weights[i]);
  }
}
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_LOGISTIC_BLOCK_H_
