/**
 * Copyright 2027, XGBoost Contributors
 * \file pass_by_part.h
 * \brief A pass that keeps a separate sum for each part of the rows.
 */
#ifndef XGBOOST_COMMON_PASS_BY_PART_H_
#define XGBOOST_COMMON_PASS_BY_PART_H_

#include <algorithm>   // for transform
#include <cstddef>     // for size_t
#include <functional>  // for plus
#include <vector>      // for vector

#include "pass.h"  // for CudaVariant, ThreadsFor

namespace xgboost::common {
template <typename Fn>
struct PassByPartKernel {
  using Signature = std::vector<double>(Context const*, std::size_t n_rows, std::size_t n_columns,
                                        std::size_t n_parts, Fn const&);
};

/**
 * @brief Add `fn(row, column)` to the sum numbered `fn.Part(row, column)`, for each element.
 *
 * For the device, one `.cu` file has to hold a `CudaPassByPart<Fn>`.
 */
template <typename Fn>
std::vector<double> RunPassByPart(Context const* ctx, std::size_t n_rows, std::size_t n_columns,
                                  std::size_t n_parts, Fn const& fn) {
  using Sums = std::vector<double>;
  if (ctx->IsCUDA()) {
    return CudaVariant<PassByPartKernel<Fn>>()(ctx, n_rows, n_columns, n_parts, fn);
  }
  auto add_to = [](Sums* totals, Sums const& sums) {
    std::transform(sums.cbegin(), sums.cend(), totals->cbegin(), totals->begin(), std::plus{});
  };
  auto n_threads = ThreadsFor(ctx, n_rows * n_columns);
  std::vector<Sums> partials(n_threads, Sums(n_parts));
  auto sum_block = [&](auto block, Worker worker) {
    Sums sums(n_parts);
    for (std::size_t k = 0; k < n_columns; ++k) {
      if (n_parts == 1) {  // A sum in a register is twice as fast as one in memory.
        double sum = 0;
        for (auto i = block.begin(); i < block.end(); ++i) {
          sum += fn(i, k);
        }
        sums.front() += sum;
      } else {
        for (auto i = block.begin(); i < block.end(); ++i) {
          sums[fn.Part(i, k)] += fn(i, k);
        }
      }
    }
    add_to(&partials[worker.Id()], sums);
  };
  ParallelForBlock(n_rows, n_threads, WithWorker(sum_block));
  Sums totals(n_parts);
  for (auto const& partial : partials) {
    add_to(&totals, partial);
  }
  return totals;
}
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_PASS_BY_PART_H_
