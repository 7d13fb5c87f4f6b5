/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_simd.cc
 * \brief Vector kernels of the power-variance objectives, built for each instruction set.
 */
#include "power_variance_simd.h"

#include <type_traits>  // for integral_constant

#include "../common/simd_batch.h"  // for Batch, ForEachBatch

namespace xgboost::obj {
namespace simd = common::simd;
using simd::Batch;

template <simd::Isa kIsa>
void PowerVarianceSimd<kIsa>::Gradient(PowerVarianceGradient fn, float const* margins,
                                       float const* labels, float const* weights, std::size_t size,
                                       GradientPair* out, simd::Leftovers* leftovers) {
  static_assert(sizeof(GradientPair) == 2 * sizeof(float));
  using Terms = PowerVarianceTerms<Batch>;
  // Two short loops let the processor overlap more of the exponentials than one long loop does.
  Terms terms[simd::kBlockSize / simd::kLanes];
  auto compute_terms = [&](auto power) {
    simd::ForEachBatch(size, [=, &terms](auto lanes) {
      terms[lanes.Index()] = Terms::At(power, lanes.Load(margins), lanes.Load(labels));
    });
  };
  // Poisson and Gamma need only one exponential, which a constant power tells the compiler.
  if (fn.power == 1.0f) {
    compute_terms(std::integral_constant<int, 1>{});
  } else if (fn.power == 2.0f) {
    compute_terms(std::integral_constant<int, 2>{});
  } else {
    compute_terms(fn.power);
  }
  simd::ForEachBatch(size, [=, &terms](auto lanes) {
    auto batch = terms[lanes.Index()];
    auto weight = lanes.Load(weights);
    auto done = fn.InRange(batch, lanes.Load(margins), lanes.Load(labels), weight);
    auto pair = fn.Combine(batch, weight);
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
