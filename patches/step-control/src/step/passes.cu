/**
 * Copyright 2027, XGBoost Contributors
 * \file passes.cu
 * \brief CUDA kernels of step control's passes.
 */
#include <dmlc/registry.h>
#include <thrust/binary_search.h>  // for lower_bound
#include <thrust/sort.h>           // for stable_sort_by_key

#include "../common/algorithm.cuh"  // for SegmentedSum
#include "../common/pass.cuh"       // for CudaPass
#include "passes.h"

namespace xgboost::step {
DMLC_REGISTRY_FILE_TAG(step_passes_cuda);

namespace {
template <typename Terms>
struct ByElement {
  Terms terms;
  XGBOOST_DEVICE double operator()(std::size_t e) const {
    return terms(e / terms.n_terms, e % terms.n_terms);
  }
};

template <typename Terms>
struct CudaSumByPart {
  static PerPart Run(Context const* ctx, obj::LossPoint const& point, Parts const& parts,
                     Terms const& terms) {
    auto size = point.n_rows * terms.n_terms;
    ByElement<Terms> value{terms};
    if (size == 0) {
      return PerPart(parts.count);
    }
    if (parts.count == 1) {
      return {common::CudaPass<ByElement<Terms>>::Run(ctx, size, value)};
    }

    // Atomic additions would spare the sort, but their order differs from run to run.
    auto const* cuctx = ctx->CUDACtx();
    dh::TemporaryArray<bst_node_t> key_buffer(size);
    dh::TemporaryArray<double> value_buffer(size);
    auto* keys = key_buffer.data().get();
    auto* values = value_buffer.data().get();
    dh::LaunchN(size, cuctx->Stream(), [=] XGBOOST_DEVICE(std::size_t e) {
      keys[e] = parts(point.Row(e / terms.n_terms), e % terms.n_terms);
      values[e] = value(e);
    });
    thrust::stable_sort_by_key(cuctx->CTP(), keys, keys + size, values);

    dh::TemporaryArray<std::size_t> start_buffer(parts.count + 1);
    auto* starts = start_buffer.data().get();
    thrust::counting_iterator<bst_node_t> part{0};
    thrust::lower_bound(cuctx->CTP(), keys, keys + size, part, part + parts.count + 1, starts);
    HostDeviceVector<double> sums;
    common::SegmentedSum(cuctx->Stream(), values, common::ForWriting(ctx, &sums, parts.count),
                         parts.count, starts, starts + 1);
    return sums.ConstHostVector();
  }
  common::KernelRegistration<SumByPartKernel<Terms>> registration{DeviceOrd::kCUDA, &Run};
};

pass::Each<common::CudaPass> const kPasses;
EachTerms<CudaSumByPart> const kSumsByPart;
}  // namespace
}  // namespace xgboost::step
