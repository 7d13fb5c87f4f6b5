/**
 * Copyright 2027, XGBoost Contributors
 * \file global_sum.h
 * \brief Sums over workers of numbers on the host.
 *
 * Step control decides on such sums and on the trees alone. Both are the same on every worker, so
 * all of them take the same step and make the same collective calls.
 */
#ifndef XGBOOST_STEP_GLOBAL_SUM_H_
#define XGBOOST_STEP_GLOBAL_SUM_H_

#include <vector>  // for vector

#include "../collective/aggregator.h"        // for GlobalSum
#include "../collective/communicator-inl.h"  // for IsDistributed
#include "xgboost/context.h"                 // for Context

namespace xgboost::step {
[[nodiscard]] inline std::vector<double> GlobalSum(Context const* ctx, std::vector<double> values) {
  if (collective::IsDistributed()) {
    auto cpu = ctx->MakeCPU();
    collective::SafeColl(
        collective::GlobalSum(&cpu, linalg::MakeVec(values.data(), values.size())));
  }
  return values;
}

[[nodiscard]] inline double GlobalSum(Context const* ctx, double value) {
  return GlobalSum(ctx, std::vector<double>{value}).front();
}
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_GLOBAL_SUM_H_
