/**
 * Copyright 2027, XGBoost Contributors
 * \file loss_simd.h
 * \brief Vector kernel that sums a function from loss_functions.h over rows.
 */
#ifndef XGBOOST_OBJECTIVE_LOSS_SIMD_H_
#define XGBOOST_OBJECTIVE_LOSS_SIMD_H_

#include <cstddef>  // for size_t

#include "../common/simd.h"  // for Isa
#include "loss_point.h"      // for LossInputs

namespace xgboost::obj::loss {
/** @brief The number of rows that the kernel lays out in columns at a time. */
inline constexpr std::size_t kStretch = 128;

template <common::simd::Isa kIsa, typename Fn>
struct SumSimd {
  /**
   * @param scratch Room for `kStretch` margins of each output.
   * @param totals  One for each term of a row, to which the rows in `[begin, end)` are added.
   * @param terms   As in `Loss::Evaluate`.
   */
  static void Run(Fn fn, LossInputs const& in, std::size_t begin, std::size_t end, double* scratch,
                  double* totals, double* terms);
};
}  // namespace xgboost::obj::loss

#endif  // XGBOOST_OBJECTIVE_LOSS_SIMD_H_
