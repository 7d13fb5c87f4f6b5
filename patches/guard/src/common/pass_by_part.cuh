/**
 * Copyright 2027, XGBoost Contributors
 * \file pass_by_part.cuh
 * \brief Launches the passes of pass_by_part.h on a CUDA device.
 */
#ifndef XGBOOST_COMMON_PASS_BY_PART_CUH_
#define XGBOOST_COMMON_PASS_BY_PART_CUH_

#include <thrust/binary_search.h>  // for lower_bound
#include <thrust/sort.h>           // for stable_sort_by_key

#include <vector>  // for vector

#include "algorithm.cuh"  // for SegmentedSum
#include "pass.cuh"       // for CudaPass
#include "pass_by_part.h"

namespace xgboost::common {
/** @brief An object of this type lets `RunPassByPart` run `Fn` on the device. */
template <typename Fn>
struct CudaPassByPart {
  struct Value {
    Fn fn;
    std::size_t n_columns;
    XGBOOST_DEVICE double operator()(std::size_t i) const {
      return fn(i / n_columns, i % n_columns);
    }
  };

  struct WritePartAndValue {
    Value value;
    bst_node_t* parts;
    double* values;
    XGBOOST_DEVICE void operator()(std::size_t i) const {
      parts[i] = value.fn.Part(i / value.n_columns, i % value.n_columns);
      values[i] = value(i);
    }
  };

  static std::vector<double> Run(Context const* ctx, std::size_t n_rows, std::size_t n_columns,
                                 std::size_t n_parts, Fn const& fn) {
    auto size = n_rows * n_columns;
    Value value{fn, n_columns};
    if (size == 0) {
      return std::vector<double>(n_parts);
    }
    if (n_parts == 1) {
      return {CudaPass<Value>::Run(ctx, size, value)};
    }

    // Atomic additions would spare the sort, but their order differs from run to run.
    auto const* cuctx = ctx->CUDACtx();
    dh::TemporaryArray<bst_node_t> part_buffer(size);
    dh::TemporaryArray<double> value_buffer(size);
    auto* parts = part_buffer.data().get();
    auto* values = value_buffer.data().get();
    CudaPass<WritePartAndValue>::Run(ctx, size, {value, parts, values});
    thrust::stable_sort_by_key(cuctx->CTP(), parts, parts + size, values);

    dh::TemporaryArray<std::size_t> start_buffer(n_parts + 1);
    auto* starts = start_buffer.data().get();
    thrust::counting_iterator<bst_node_t> part{0};
    thrust::lower_bound(cuctx->CTP(), parts, parts + size, part, part + n_parts + 1, starts);
    HostDeviceVector<double> sums;
    SegmentedSum(cuctx->Stream(), values, ForWriting(ctx, &sums, n_parts), n_parts, starts,
                 starts + 1);
    return sums.ConstHostVector();
  }
  KernelRegistration<PassByPartKernel<Fn>> registration{DeviceOrd::kCUDA, &Run};
};
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_PASS_BY_PART_CUH_
