/**
 * Copyright 2027, XGBoost Contributors
 * \file loss_kernel.cu
 * \brief CUDA kernels of the losses.
 */
#include <dmlc/registry.h>

#include "../common/pass.cuh"  // for CudaPass
#include "loss_kernel.h"

namespace xgboost::obj::loss {
DMLC_REGISTRY_FILE_TAG(loss_kernel_cuda);

namespace {
template <typename Fn>
struct CudaSum {
  static std::vector<double> Run(Context const* ctx, Fn const& fn, Inputs const& inputs,
                                 double* terms) {
    std::vector<double> totals(TermsInRow<Fn>(inputs.point));
    for (std::size_t k = 0; k < totals.size(); ++k) {
      totals[k] = common::CudaPass<Term<Fn>>::Run(ctx, inputs.point.n_rows, {fn, inputs, k, terms});
    }
    return totals;
  }
  common::KernelRegistration<SumKernel<Fn>> registration{DeviceOrd::kCUDA, &Run};
};

EachFunction<CudaSum> const kSums;
EachPass<common::CudaPass> const kPasses;
}  // namespace
}  // namespace xgboost::obj::loss
