/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_simd.cc
 * \brief Vector kernels of the power-variance objectives, built for each instruction set.
 */
#include "power_variance_simd.h"

#include "../common/simd_batch.h"  // for Batch, ForEachBatch

namespace xgboost::obj {
namespace simd = common::simd;
using simd::Batch;

template <simd::Isa kIsa>
void PowerVarianceSimd<kIsa>::Gradient(PowerVarianceGradient fn, float const* margins,
                                       float const* labels, float const* weights, std::size_t size,
                                       GradientPair* out, simd::Leftovers* leftovers) {
  static_assert(sizeof(GradientPair) == 2 * sizeof(float));
  simd::ForEachBatch(size, [=](auto lanes) {
    PowerVarianceGradient::Pair<Batch> pair;
    auto done = fn.Narrow(lanes.Load(margins), lanes.Load(labels), lanes.Load(weights), &pair);
    lanes.Store(pair.grad, pair.hess, reinterpret_cast<float*>(out));
    lanes.LeaveUnless(done, leftovers);
  });
}

template <simd::Isa kIsa>
void PowerVarianceSimd<kIsa>::PredTransform(float* values, std::size_t size,
                                            simd::Leftovers* leftovers) {
  simd::ForEachBatch(size, [=](auto lanes) {
    Batch const limit(simd::kMaxExpArgument);
    auto margin = lanes.Load(values);
    auto done = margin >= -limit && margin <= limit;
    lanes.Store(simd::Where(done, simd::Exp(margin), margin), values);
    lanes.LeaveUnless(done, leftovers);
  });
}

template struct PowerVarianceSimd<simd::kTarget>;
}  // namespace xgboost::obj
