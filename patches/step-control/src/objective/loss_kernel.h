/**
 * Copyright 2027, XGBoost Contributors
 * \file loss_kernel.h
 * \brief The passes over rows that evaluate losses.
 */
#ifndef XGBOOST_OBJECTIVE_LOSS_KERNEL_H_
#define XGBOOST_OBJECTIVE_LOSS_KERNEL_H_

#include <cstddef>      // for size_t
#include <tuple>        // for tuple
#include <type_traits>  // for is_base_of_v
#include <vector>       // for vector

#include "../common/optional_weight.h"  // for OptionalWeights
#include "aft_loss.h"                   // for AftRowLoss
#include "loss_functions.h"
#include "loss_simd.h"        // for Inputs
#include "xgboost/context.h"  // for Context

namespace xgboost::obj::loss {
template <typename Fn>
XGBOOST_DEVICE std::size_t TermsInRow(LossPoint const& point) {
  return std::is_base_of_v<PerRow, Fn> ? 1 : point.n_outputs;
}

/** @brief Sums `Fn` over the rows, apart for each term of a row. `terms` is as in `Evaluate`. */
template <typename Fn>
struct SumKernel {
  using Signature = std::vector<double>(Context const*, Fn const&, Inputs const&, double* terms);
};

/** @brief One term of the i-th row: what the device computes in place of `SumSimd`. */
template <typename Fn>
struct Term {
  Fn fn;
  Inputs in;
  std::size_t term;
  double* terms;

  struct RowMargins {
    LossPoint point;
    std::size_t row;
    XGBOOST_DEVICE double operator()(std::size_t k) const {
      return point.Margin(row * point.n_outputs + k);
    }
  };

  XGBOOST_DEVICE double operator()(std::size_t i) const {
    auto row = in.point.Row(i);
    RowMargins margin{in.point, row};
    double label = in.labels[row * in.n_labels + (term < in.n_labels ? term : 0)];
    double loss;
    if constexpr (std::is_base_of_v<PerRow, Fn>) {
      loss = fn(margin, in.point.n_outputs, label);
    } else {
      loss = fn(margin(term), label, term);
    }
    double weight = in.weights ? in.weights[row] : 1.0f;
    loss = weight == 0 ? 0.0 : weight * loss;
    if (terms) {
      terms[i * TermsInRow<Fn>(in.point) + term] = loss;
    }
    return loss;
  }
};

template <typename Noise>
struct AftTerm {
  LossPoint point;
  float const* lower;
  float const* upper;
  common::OptionalWeights weights;
  double sigma;
  double* terms;

  XGBOOST_DEVICE double operator()(std::size_t i) const {
    auto row = point.Row(i);
    auto loss = AftRowLoss<Noise>(point.Margin(row), lower[row], upper[row], sigma);
    loss = weights[row] == 0 ? 0.0 : weights[row] * loss;
    if (terms) {
      terms[i] = loss;
    }
    return loss;
  }
};

struct WriteMargin {
  LossPoint point;
  double* out;
  XGBOOST_DEVICE void operator()(std::size_t i) const { out[i] = point.Margin(i); }
};

/** @brief A `For<Fn>` for each function that has a `SumKernel`. */
template <template <typename> class For>
using EachFunction =
    std::tuple<For<AbsoluteErrorFn>, For<ExpectileFn>, For<HingeFn>, For<LogisticFn>, For<NormalFn>,
               For<PowerVarianceFn>, For<PseudoHuberFn>, For<QuantileFn>, For<RootResidualFn>,
               For<SmoothAbsoluteErrorFn>, For<SmoothQuantileFn>, For<SoftmaxFn>,
               For<SquaredErrorFn>, For<SquaredLog1pFn>, For<SquaredLogFn>>;

template <template <typename> class For>
using EachPass = std::tuple<For<AftTerm<NormalNoise>>, For<AftTerm<LogisticNoise>>,
                            For<AftTerm<ExtremeNoise>>, For<WriteMargin>>;
}  // namespace xgboost::obj::loss

#endif  // XGBOOST_OBJECTIVE_LOSS_KERNEL_H_
