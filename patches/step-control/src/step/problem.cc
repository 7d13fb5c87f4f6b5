/**
 * Copyright 2027, XGBoost Contributors
 * \file problem.cc
 * \brief What a round minimises.
 */
#include "problem.h"

#include <dmlc/registry.h>

#include <cmath>    // for isfinite
#include <numeric>  // for reduce
#include <utility>  // for move

#include "../common/pass.h"   // for RunPass
#include "global_sum.h"       // for GlobalSum
#include "passes.h"           // for NotFinite
#include "xgboost/logging.h"  // for LOG

namespace xgboost::step {
DMLC_REGISTRY_LINK_TAG(step_passes);
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(step_passes_cuda);
#endif

Problem::Problem(ObjFunction* builtin, CustomObjective const* custom,
                 std::shared_ptr<DMatrix> train, std::int32_t iter, std::size_t n_outputs)
    : builtin_{builtin},
      custom_{custom},
      train_{std::move(train)},
      iter_{iter},
      n_outputs_{n_outputs},
      loss_{custom ? nullptr : builtin->GetLoss()} {}

obj::LossTraits Problem::Traits() const {
  if (loss_) {
    return loss_->Traits();
  }
  obj::LossTraits traits;
  traits.terms = obj::LossTerms::kRows;  // The guard checks this on the total.
  traits.convex = false;
  traits.can_stall = true;
  traits.has_kinks = true;
  return traits;
}

void Problem::NeedGradient(HostDeviceVector<float> const& margins, bool ahead,
                           Evaluation* at) const {
  if (at->has_gradient) {
    return;
  }
  if (!custom_) {
    at->gpair.Reshape(this->Info().num_row_, n_outputs_);
    builtin_->GetGradient(margins, this->Info(), iter_ + ahead, &at->gpair);
    at->has_gradient = true;
    return;
  }

  custom_->evaluate(margins, at);
  at->has_gradient = true;
  if (at->row_losses) {
    auto const& losses = at->row_losses->ConstHostVector();
    at->loss = GlobalSum(this->Ctx(), std::reduce(losses.cbegin(), losses.cend()));
  }
  this->ScanFinite(at);
}

void Problem::ScanFinite(Evaluation* at) const {
  auto const* ctx = this->Ctx();
  auto n_bad = common::RunPass(ctx, at->gpair.Size(),
                               pass::NotFinite{common::ForReading(ctx, *at->gpair.Data())});
  at->finite = GlobalSum(ctx, n_bad) == 0 && (!custom_ || std::isfinite(at->loss.value_or(0)));
}

std::optional<double> Problem::NeedLoss(HostDeviceVector<float> const& margins,
                                        Evaluation* at) const {
  if (custom_) {
    this->NeedGradient(margins, true, at);
  } else if (loss_ && !at->loss) {
    at->loss = GlobalSum(
        this->Ctx(), loss_->Evaluate(this->Ctx(), this->Info(), this->PointAt(margins), nullptr));
  }
  return at->loss;
}

void Problem::CheckFinite(Evaluation const& at) const {
  if (at.finite) {
    return;
  }
  auto const& pairs = at.gpair.Data()->ConstHostVector();
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    auto row = i / n_outputs_;
    if (pass::NotFinite{pairs.data()}(i)) {
      LOG(FATAL) << "The objective returned a gradient of " << pairs[i].GetGrad()
                 << " and a Hessian of " << pairs[i].GetHess() << " at row " << row
                 << ". Both must be finite, and fit in a float."
                 << (custom_ ? "" : " Check that row's label, weight and `base_margin`.");
    }
    if (custom_ && at.row_losses && !std::isfinite(at.row_losses->ConstHostVector().at(row))) {
      LOG(FATAL) << "The custom objective returned a loss of "
                 << at.row_losses->ConstHostVector().at(row) << " at row " << row
                 << ". It must be finite.";
    }
  }
  LOG(FATAL) << "The objective returned a value that is not finite, on another worker.";
}

obj::LossPoint Problem::PointAt(HostDeviceVector<float> const& margins) const {
  return {common::ForReading(this->Ctx(), margins), this->Info().num_row_, n_outputs_};
}

double Problem::SumOfWeights() const {
  auto const& info = this->Info();
  return GlobalSum(this->Ctx(), common::SumOfWeights(this->Ctx(), info.weights_, info.num_row_));
}
}  // namespace xgboost::step
