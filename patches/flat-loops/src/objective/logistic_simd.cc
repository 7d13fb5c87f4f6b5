/**
 * Copyright 2027, XGBoost Contributors
 * \file logistic_simd.cc
 * \brief Vector kernel of the logistic gradient, built for each instruction set.
 */
#include "logistic_simd.h"

#include "../common/simd_batch.h"  // for Batch, ForEachBatch

namespace xgboost::obj {
namespace simd = common::simd;
using simd::Batch;

template <simd::Isa kIsa>
void LogisticSimd<kIsa>::Gradient(float scale_pos_weight, float const* margins, float const* labels,
                                  float const* weights, std::size_t size, float* pairs,
                                  simd::Leftovers* leftovers) {
  simd::ForEachBatch(0, size, [=](auto lanes) {
    Batch const one(1.0f), limit(simd::kMaxExpArgument);
    auto margin = lanes.Load(margins);
    auto pair = LogisticPair<Batch>::At(one / (simd::Exp(-margin) + one), lanes.Load(labels),
                                        lanes.Load(weights), scale_pos_weight);
    lanes.Store(pair.grad, pair.hess, pairs);
    lanes.LeaveUnless(margin >= -limit && margin <= limit, leftovers);
  });
}

template struct LogisticSimd<simd::kTarget>;
}  // namespace xgboost::obj
