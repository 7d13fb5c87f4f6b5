/**
 * Copyright 2027, XGBoost Contributors
 * \file c_api_step.cc
 * \brief C API for custom objectives under step control.
 */
#include "xgboost/c_api_step.h"

#include "../data/array_interface.h"  // for ArrayInterface
#include "../step/custom_problem.h"   // for CustomObjective
#include "c_api_error.h"              // for API_BEGIN, API_END
#include "xgboost/learner.h"          // for Learner

namespace xgboost {
// This is defined in c_api.cc.
void CopyGradientFromArrays(Context const* ctx, ArrayInterface<2, false> const& i_grad,
                            ArrayInterface<2, false> const& i_hess,
                            linalg::Matrix<GradientPair>* out_gpair);

namespace {
ArrayInterface<2, false> ReadAnswer(char const* name, char const* interface, std::size_t n_rows,
                                    std::size_t n_outputs) {
  CHECK(interface) << "The custom objective returned no " << name << ".";
  ArrayInterface<2, false> array{StringView{interface}};
  if (array.Shape<0>() != n_rows || (n_rows != 0 && array.Shape<1>() != n_outputs)) {
    LOG(FATAL) << "Mismatched size between the " << name << " and the training data. Expected ("
               << n_rows << ", " << n_outputs << ") for the rows and the targets or classes, got ("
               << array.Shape<0>() << ", " << array.Shape<1>() << ").";
  }
  return array;
}
}  // namespace
}  // namespace xgboost

using namespace xgboost;  // NOLINT

XGB_DLL int XGBoosterUpdateWithObjective(BoosterHandle handle, DMatrixHandle dtrain, int iter,
                                         XGBCallbackObjective* objective, void* data,
                                         int unchanged) {
  API_BEGIN();
  CHECK_HANDLE();
  xgboost_CHECK_C_ARG_PTR(objective);
  auto* learner = static_cast<Learner*>(handle);
  auto train = CastDMatrixHandle(dtrain);

  auto evaluate = [&](HostDeviceVector<float> const& margins, step::Evaluation* out) {
    std::size_t n_rows = train->Info().num_row_;
    std::size_t n_outputs = learner->Groups();
    XGBObjectiveCall call{data, margins.ConstHostPointer(), n_rows, n_outputs, {}, {}, {}};
    if (objective(&call) != 0) {
      LOG(FATAL) << "The custom objective failed.";
    }
    auto i_grad = ReadAnswer("gradient", call.out_grad, n_rows, n_outputs);
    auto i_hess = ReadAnswer("Hessian", call.out_hess, n_rows, n_outputs);
    CopyGradientFromArrays(learner->Ctx(), i_grad, i_hess, &out->gpair);
    out->gpair.Reshape(n_rows, n_outputs);
    if (!call.out_loss) {
      out->row_losses.reset();
      return;
    }
    if (!out->row_losses) {
      out->row_losses.emplace();
    }
    out->row_losses->HostVector().assign(call.out_loss, call.out_loss + n_rows);
  };
  learner->UpdateWithObjective(iter, train, {evaluate, unchanged != 0});
  API_END();
}
