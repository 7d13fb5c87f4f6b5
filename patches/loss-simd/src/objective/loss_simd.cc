/**
 * Copyright 2027, XGBoost Contributors
 * \file loss_simd.cc
 * \brief Vector kernel of the losses, built for each instruction set.
 */
#include "loss_simd.h"

#include <type_traits>  // for is_base_of_v

#include "../common/simd_batch.h"      // for WideBatch
#include "../common/simd_wide_math.h"  // for faster Exp and Log
#include "loss_functions.h"
#include "power_variance.h"  // for PowerVarianceFn

namespace xgboost::obj::loss {
namespace simd = common::simd;

namespace {
/** @brief Consecutive rows of a `LossPoint`. */
struct Stretch {
  LossPoint point;
  std::size_t begin;
  std::size_t size;

  /** @brief Copy one column of a row-major array, padded with zeros to whole batches. */
  template <typename Get>
  void Read(std::size_t n_columns, std::size_t column, Get get, double* __restrict out) const {
    if (n_columns == 1 && !point.rows) {  // The compiler vectorises this case.
      for (std::size_t i = 0; i < size; ++i) {
        out[i] = get(begin + i);
      }
    } else {
      for (std::size_t i = 0; i < size; ++i) {
        out[i] = get(point.Row(begin + i) * n_columns + column);
      }
    }
    for (auto i = size; i % simd::kWideLanes != 0; ++i) {
      out[i] = 0.0;
    }
  }
};
}  // namespace

template <simd::Isa kIsa, typename Fn>
void SumSimd<kIsa, Fn>::Run(Fn fn, LossInputs const& inputs, std::size_t begin, std::size_t end,
                            double* scratch, double* totals, double* terms) {
  using simd::LoadBatch;
  using simd::WideBatch;
  constexpr bool kPerRow = std::is_base_of_v<PerRow, Fn>;
  auto const in = inputs;
  auto n_outputs = in.point.n_outputs;
  auto n_terms = kPerRow ? 1 : n_outputs;

  for (; begin < end; begin += kStretch) {
    Stretch const stretch{in.point, begin, end - begin < kStretch ? end - begin : kStretch};
    double labels[kStretch], weights[kStretch], losses[kStretch];
    stretch.Read(1, 0, [&](auto i) { return in.weights ? in.weights[i] : 1.0f; }, weights);
    for (std::size_t k = 0; k < n_outputs; ++k) {
      stretch.Read(
          n_outputs, k, [&](auto i) { return in.point.Margin(i); }, scratch + k * kStretch);
    }

    for (std::size_t term = 0; term < n_terms; ++term) {
      if (term < in.n_labels) {
        stretch.Read(in.n_labels, term, [&](auto i) { return in.labels[i]; }, labels);
      }
      WideBatch const zero(0.0);
      auto sum = zero;
      for (std::size_t i = 0; i < stretch.size; i += simd::kWideLanes) {
        auto margin = [&](std::size_t k) { return LoadBatch(scratch + k * kStretch + i); };
        WideBatch loss;
        if constexpr (kPerRow) {
          loss = fn(margin, n_outputs, LoadBatch(labels + i));
        } else {
          loss = fn(margin(term), LoadBatch(labels + i), term);
        }
        auto weight = LoadBatch(weights + i);
        loss = Where(weight == zero, zero, loss * weight);
        simd::StoreBatch(loss, losses + i);
        sum += loss;
      }
      totals[term] += simd::Sum(sum);
      for (std::size_t i = 0; terms && i < stretch.size; ++i) {
        terms[(begin + i) * n_terms + term] = losses[i];
      }
    }
  }
}

#define XGBOOST_INSTANTIATE_LOSS(Fn) template struct SumSimd<simd::kTarget, Fn>;
XGBOOST_EACH_LOSS_FUNCTION(XGBOOST_INSTANTIATE_LOSS)
XGBOOST_INSTANTIATE_LOSS(PowerVarianceFn)
#undef XGBOOST_INSTANTIATE_LOSS
}  // namespace xgboost::obj::loss
