/**
 * Copyright 2027, XGBoost Contributors
 * \file loss_kernel.cc
 * \brief CPU kernels of the losses: threads around the vector code.
 */
#include "loss_kernel.h"

#include <dmlc/registry.h>

#include "../common/pass.h"  // for CpuPass

namespace xgboost::obj::loss {
DMLC_REGISTRY_FILE_TAG(loss_kernel);

namespace {
namespace simd = common::simd;

template <typename Fn>
struct CpuSum {
  /** @brief Any number of threads gives the same. */
  static std::vector<double> Run(Context const* ctx, Fn const& fn, Inputs const& inputs,
                                 double* terms) {
    auto const& point = inputs.point;
    auto n_terms = TermsInRow<Fn>(point);
    auto kernel = simd::Dispatch([](auto isa) { return &SumSimd<isa, Fn>::Run; });

    std::vector<double> partials(common::DivRoundUp(point.n_rows, simd::kBlockSize) * n_terms);
    auto n_threads = simd::ThreadsFor(ctx, point.n_rows * point.n_outputs);
    common::ParallelFor1d<simd::kBlockSize>(point.n_rows, n_threads, [&](auto block) {
      common::MemStackAllocator<double, 8 * Inputs::kStretch> scratch{point.n_outputs *
                                                                      Inputs::kStretch};
      kernel(fn, inputs, block.begin(), block.end(), scratch.data(),
             &partials[block.begin() / simd::kBlockSize * n_terms], terms);
    });
    std::vector<double> totals(n_terms);
    for (std::size_t i = 0; i < partials.size(); ++i) {
      totals[i % n_terms] += partials[i];
    }
    return totals;
  }
  common::KernelRegistration<SumKernel<Fn>> registration{DeviceOrd::kCPU, &Run};
};

EachFunction<CpuSum> const kSums;
EachPass<common::CpuPass> const kPasses;
}  // namespace
}  // namespace xgboost::obj::loss
