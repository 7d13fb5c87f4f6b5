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
  auto run = [=](auto power) {
    // Two short loops let the processor overlap more exponentials than one long loop does.
    // Alternating them often keeps all four arrays streaming from memory.
    constexpr std::size_t kStretch = 256;
    for (std::size_t begin = 0; begin < size; begin += kStretch) {
      auto end = size - begin < kStretch ? size : begin + kStretch;
      Terms terms[kStretch / simd::kLanes];
      auto* next = terms;
      simd::ForEachBatch(begin, end, [&](auto lanes) {
        *next++ = Terms::At(power, lanes.Load(margins), lanes.Load(labels));
      });
      next = terms;
      simd::ForEachBatch(begin, end, [&](auto lanes) {
        auto weight = lanes.Load(weights);
        auto done = fn.InRange(*next, lanes.Load(margins), lanes.Load(labels), weight);
        auto pair = fn.Combine(*next++, weight);
        lanes.Store(pair.grad, pair.hess, reinterpret_cast<float*>(out));
        lanes.LeaveUnless(done, leftovers);
      });
    }
  };
  // Poisson and Gamma need only one exponential, which a constant power tells the compiler.
  if (fn.power == 1.0f) {
    run(std::integral_constant<int, 1>{});
  } else if (fn.power == 2.0f) {
    run(std::integral_constant<int, 2>{});
  } else {
    run(fn.power);
  }
}

template <simd::Isa kIsa>
void PowerVarianceSimd<kIsa>::PredTransform(float* values, std::size_t size,
                                            simd::Leftovers* leftovers) {
  simd::ForEachBatch(0, size, [=](auto lanes) {
    Batch const limit(simd::kMaxExpArgument);
    auto margin = lanes.Load(values);
    auto done = margin >= -limit && margin <= limit;
    lanes.Store(simd::Where(done, simd::Exp(margin), margin), values);
    lanes.LeaveUnless(done, leftovers);
  });
}

template struct PowerVarianceSimd<simd::kTarget>;
}  // namespace xgboost::obj
