/**
 * Copyright 2027, XGBoost Contributors
 * \file sum_over_workers.h
 * \brief Sums a few numbers over all workers.
 *
 * Every worker gets the same result. Code that decides on such sums alone therefore takes the same
 * branch, and makes the same collective calls, on all of them.
 */
#ifndef XGBOOST_COLLECTIVE_SUM_OVER_WORKERS_H_
#define XGBOOST_COLLECTIVE_SUM_OVER_WORKERS_H_

#include <vector>  // for vector

#include "aggregator.h"        // for GlobalSum
#include "communicator-inl.h"  // for IsDistributed
#include "xgboost/context.h"   // for Context

namespace xgboost::collective {
/** @brief `T` is double, or a structure of nothing but doubles. */
template <typename T = double>
[[nodiscard]] std::vector<T> SumOverWorkers(Context const* ctx, std::vector<T> values) {
  static_assert(sizeof(T) % sizeof(double) == 0 && alignof(T) == alignof(double));
  if (IsDistributed()) {
    auto cpu = ctx->MakeCPU();
    SafeColl(GlobalSum(&cpu, linalg::MakeVec(reinterpret_cast<double*>(values.data()),
                                             values.size() * sizeof(T) / sizeof(double))));
  }
  return values;
}

[[nodiscard]] inline double SumOverWorkers(Context const* ctx, double value) {
  return SumOverWorkers(ctx, std::vector<double>{value}).front();
}
}  // namespace xgboost::collective

#endif  // XGBOOST_COLLECTIVE_SUM_OVER_WORKERS_H_
