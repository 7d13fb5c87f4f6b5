/**
 * Copyright 2027, XGBoost Contributors
 * \file passes.cc
 * \brief CPU kernels of step control's passes.
 */
#include "passes.h"

#include <dmlc/registry.h>

#include <algorithm>   // for transform
#include <functional>  // for plus
#include <vector>      // for vector

#include "../common/pass.h"  // for CpuPass

namespace xgboost::step {
DMLC_REGISTRY_FILE_TAG(step_passes);

namespace {
void AddTo(PerPart* totals, PerPart const& sums) {
  std::transform(sums.cbegin(), sums.cend(), totals->cbegin(), totals->begin(), std::plus{});
}

template <typename Terms>
struct CpuSumByPart {
  static PerPart Run(Context const* ctx, obj::LossPoint const& point, Parts const& parts,
                     Terms const& terms) {
    auto n_threads = common::simd::ThreadsFor(ctx, point.n_rows * terms.n_terms);
    std::vector<PerPart> partials(n_threads, PerPart(parts.count));
    common::ParallelForBlock(
        point.n_rows, n_threads, common::WithWorker([&](auto block, common::Worker worker) {
          PerPart sums(parts.count);
          for (std::size_t k = 0; k < terms.n_terms; ++k) {
            if (parts.count == 1) {  // A sum in a register is twice as fast as one in memory.
              double sum = 0;
              for (auto i = block.begin(); i < block.end(); ++i) {
                sum += terms(i, k);
              }
              sums.front() += sum;
            } else {
              for (auto i = block.begin(); i < block.end(); ++i) {
                sums[parts(point.Row(i), k)] += terms(i, k);
              }
            }
          }
          AddTo(&partials[worker.Id()], sums);
        }));
    PerPart totals(parts.count);
    for (auto const& partial : partials) {
      AddTo(&totals, partial);
    }
    return totals;
  }
  common::KernelRegistration<SumByPartKernel<Terms>> registration{DeviceOrd::kCPU, &Run};
};

pass::Each<common::CpuPass> const kPasses;
EachTerms<CpuSumByPart> const kSumsByPart;
}  // namespace
}  // namespace xgboost::step
