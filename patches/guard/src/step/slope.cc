/**
 * Copyright 2027, XGBoost Contributors
 * \file slope.cc
 * \brief The slope of the loss along a round.
 */
#include "slope.h"

#include <algorithm>  // for min
#include <numeric>    // for accumulate

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../common/numeric.h"               // for TransformReduce
#include "../common/pass.h"                  // for ForReading

namespace xgboost::step {
namespace {
/** @brief Sums short runs in lanes of floats, which compilers turn into vector code. */
template <typename Term>
double SumBlock(std::size_t i, std::size_t end, Term term) {
  constexpr std::size_t kLanes = 8;
  constexpr std::size_t kRun = 8 * kLanes;
  double sum = 0;
  for (; i + kRun <= end; i += kRun) {
    float terms[kRun];
    for (std::size_t j = 0; j < kRun; ++j) {
      terms[j] = term(i + j);
    }
    for (std::size_t j = kLanes; j < kRun; ++j) {
      terms[j % kLanes] += terms[j];
    }
    sum += std::accumulate(terms, terms + kLanes, 0.0);
  }
  for (; i < end; ++i) {
    sum += term(i);
  }
  return sum;
}

/** @brief The same sum as `RunPass` would give, but several times as fast. */
double SlopeCpu(Context const* ctx, SlopeTerm const& term, std::size_t size) {
  constexpr std::size_t kBlockSize = 2048;
  auto sum_block = [&](std::size_t block) {
    auto begin = block * kBlockSize;
    auto end = std::min(begin + kBlockSize, size);
    return term.exact_gradient_limit == common::simd::kInf
               ? SumBlock(begin, end, [term](std::size_t i) { return term.Plain(i); })
               : SumBlock(begin, end, [term](std::size_t i) { return term.Bounded(i); });
  };
  return common::TransformReduce<1>(common::DivRoundUp(size, kBlockSize),
                                    common::ThreadsFor(ctx, size), 0.0, sum_block);
}
}  // namespace

double Slope(Context const* ctx, MetaInfo const& info, linalg::Matrix<GradientPair> const& gpair,
             HostDeviceVector<float> const& before, HostDeviceVector<float> const& after,
             float exact_gradient_limit) {
  using common::ForReading;
  SlopeTerm term{ForReading(ctx, *gpair.Data()),
                 ForReading(ctx, before),
                 ForReading(ctx, after),
                 common::WeightsForReading(ctx, info.weights_),
                 gpair.Shape(1),
                 exact_gradient_limit};
  auto size = before.Size();
  return collective::SumOverWorkers(
      ctx, ctx->IsCUDA() ? common::RunPass(ctx, size, term) : SlopeCpu(ctx, term, size));
}
}  // namespace xgboost::step
