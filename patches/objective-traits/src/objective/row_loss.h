/**
 * Copyright 2027, XGBoost Contributors
 * \file row_loss.h
 * \brief Makes a `Loss` from the formula for one row.
 *
 * The formula is a functor derived from `PerElement` or `PerRow`, which gives a row's loss at unit
 * weight. To evaluate it on a GPU, a `.cu` file has to hold a `CudaPass<LossTerm<Fn>>`.
 */
#ifndef XGBOOST_OBJECTIVE_ROW_LOSS_H_
#define XGBOOST_OBJECTIVE_ROW_LOSS_H_

#include <cstddef>      // for size_t
#include <functional>   // for function
#include <memory>       // for make_shared
#include <numeric>      // for accumulate
#include <type_traits>  // for is_base_of_v
#include <utility>      // for move
#include <vector>       // for vector

#include "../common/pass.h"  // for RunPass
#include "loss.h"            // for Loss

namespace xgboost::obj {
template <typename Fn>
XGBOOST_DEVICE std::size_t TermsInRow(LossPoint const& point) {
  return std::is_base_of_v<PerRow, Fn> ? 1 : point.n_outputs;
}

/** @brief A pass over the rows of a point, which gives one weighted term of each row's loss. */
template <typename Fn>
struct LossTerm {
  Fn fn;
  LossInputs in;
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

/** @brief An optional kernel that does the work of `SumRowLoss` faster on the host. */
template <typename Fn>
struct RowLossKernel {
  using Signature = std::vector<double>(Context const*, Fn const&, LossInputs const&, double*);
};

/** @brief Sum `fn` over the rows, apart for each term of a row. `terms` is as in `Evaluate`. */
template <typename Fn>
std::vector<double> SumRowLoss(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                               Fn const& fn, double* terms) {
  LossInputs inputs{point, common::ForReading(ctx, *info.labels.Data()), info.labels.Shape(1),
                    info.weights_.Empty() ? nullptr : common::ForReading(ctx, info.weights_)};
  if (auto* faster = common::FasterOnHost<RowLossKernel<Fn>>(ctx)) {
    return faster(ctx, fn, inputs, terms);
  }
  std::vector<double> totals(TermsInRow<Fn>(point));
  for (std::size_t k = 0; k < totals.size(); ++k) {
    totals[k] = common::RunPass(ctx, point.n_rows, LossTerm<Fn>{fn, inputs, k, terms});
  }
  return totals;
}

/** @brief Implements `Loss::Smoothed`. */
using Smoother = std::function<LossPtr(Context const*, MetaInfo const&, LossPoint const&)>;

template <typename Fn>
class RowLoss : public Loss {
 public:
  /** @brief Returns the formula for a context, and owns any arrays that the formula points to. */
  using MakeFn = std::function<Fn(Context const*)>;

  RowLoss(MakeFn make_fn, LossShape const& shape, Smoother smoother = nullptr)
      : Loss{Complete(shape, smoother != nullptr)},
        make_fn_{std::move(make_fn)},
        smoother_{std::move(smoother)} {}

  double Evaluate(Context const* ctx, MetaInfo const& info, LossPoint const& point,
                  double* terms) const override {
    auto totals = SumRowLoss(ctx, info, point, make_fn_(ctx), terms);
    return std::accumulate(totals.cbegin(), totals.cend(), 0.0);
  }

  [[nodiscard]] LossPtr Smoothed(Context const* ctx, MetaInfo const& info,
                                 LossPoint const& point) const override {
    return smoother_ ? smoother_(ctx, info, point) : nullptr;
  }

 private:
  static LossShape Complete(LossShape shape, bool is_smoothed) {
    shape.terms = std::is_base_of_v<PerRow, Fn> ? LossTerms::kRows : LossTerms::kElements;
    shape.is_smoothed = is_smoothed;
    return shape;
  }

  MakeFn make_fn_;
  Smoother smoother_;
};

/** @brief The loss of a formula that holds no pointers. */
template <typename Fn>
LossPtr MakeRowLoss(Fn fn, LossShape const& shape = {}, Smoother smoother = nullptr) {
  return std::make_shared<RowLoss<Fn>>([fn](Context const*) { return fn; }, shape,
                                       std::move(smoother));
}
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_ROW_LOSS_H_
