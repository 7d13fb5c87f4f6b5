/**
 * Copyright 2027, XGBoost Contributors
 * \file loss_blocks.cc
 * \brief Shares the rows among threads, for the vector kernel of the losses.
 */
#include <dmlc/registry.h>

#include <vector>  // for vector

#include "../common/simd_blocks.h"  // for ThreadsFor
#include "loss_functions.h"
#include "loss_simd.h"       // for SumSimd
#include "power_variance.h"  // for PowerVarianceFn
#include "row_loss.h"        // for RowLossKernel

namespace xgboost::obj::loss {
DMLC_REGISTRY_FILE_TAG(loss_blocks);

namespace {
namespace simd = common::simd;

template <typename Fn>
struct CpuSum {
  /** @brief The result does not depend on the number of threads. */
  static std::vector<double> Run(Context const* ctx, Fn const& fn, LossInputs const& inputs,
                                 double* terms) {
    auto const& point = inputs.point;
    auto n_terms = TermsInRow<Fn>(point);
    auto kernel = simd::Dispatch([](auto isa) { return &SumSimd<isa, Fn>::Run; });

    std::vector<double> partials(common::DivRoundUp(point.n_rows, simd::kBlockSize) * n_terms);
    auto n_threads = simd::ThreadsFor(ctx, point.n_rows * point.n_outputs);
    common::ParallelFor1d<simd::kBlockSize>(point.n_rows, n_threads, [&](auto block) {
      common::MemStackAllocator<double, 8 * kStretch> scratch{point.n_outputs * kStretch};
      kernel(fn, inputs, block.begin(), block.end(), scratch.data(),
             &partials[block.begin() / simd::kBlockSize * n_terms], terms);
    });
    std::vector<double> totals(n_terms);
    for (std::size_t i = 0; i < partials.size(); ++i) {
      totals[i % n_terms] += partials[i];
    }
    return totals;
  }
  common::KernelRegistration<RowLossKernel<Fn>> registration{DeviceOrd::kCPU, &Run};
};

#define XGBOOST_REGISTER_LOSS(Fn) CpuSum<Fn> const k##Fn;
XGBOOST_EACH_LOSS_FUNCTION(XGBOOST_REGISTER_LOSS)
XGBOOST_REGISTER_LOSS(PowerVarianceFn)
#undef XGBOOST_REGISTER_LOSS
}  // namespace
}  // namespace xgboost::obj::loss
