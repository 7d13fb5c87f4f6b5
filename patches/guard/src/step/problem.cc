/**
 * Copyright 2027, XGBoost Contributors
 * \file problem.cc
 * \brief What all problems have in common.
 */
#include "problem.h"

#include <dmlc/registry.h>

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../common/pass.h"                  // for RunPass
#include "passes.h"                          // for NotFinite
#include "xgboost/logging.h"                 // for LOG

namespace xgboost::step {
namespace pass {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(step_passes_cuda);
#endif
}  // namespace pass

obj::LossPoint Problem::PointAt(HostDeviceVector<float> const& margins) const {
  return {common::ForReading(this->Ctx(), margins), this->Info().num_row_, this->NumOutputs()};
}

double Problem::SumOfWeights() const {
  auto const& info = this->Info();
  auto local = common::SumOfWeights(this->Ctx(), info.weights_, info.num_row_);
  return collective::SumOverWorkers(this->Ctx(), local);
}

void Problem::ScanFinite(Evaluation* at) const {
  auto const* ctx = this->Ctx();
  auto n_bad = common::RunPass(ctx, at->gpair.Size(),
                               pass::NotFinite{common::ForReading(ctx, *at->gpair.Data())});
  at->finite = collective::SumOverWorkers(ctx, n_bad) == 0 && at->finite;
}

void Problem::CheckFinite(Evaluation const& at) const {
  if (at.finite) {
    return;
  }
  auto const& pairs = at.gpair.Data()->ConstHostVector();
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    auto row = i / this->NumOutputs();
    if (pass::NotFinite{pairs.data()}(i)) {
      LOG(FATAL) << "The objective returned a gradient of " << pairs[i].GetGrad()
                 << " and a Hessian of " << pairs[i].GetHess() << " at row " << row
                 << ". Both must be finite, and fit in a float." << this->Advice();
    }
    this->CheckRow(at, row);
  }
  LOG(FATAL) << "The objective returned a value that is not finite, on another worker.";
}
}  // namespace xgboost::step
