/**
 * \file device_fields.cc
 * \brief Puts a matrix's labels, weights and offsets where CuPy's arrays would leave them.
 */
#include <memory>  // for shared_ptr

#include "src/data/base_margin.h"  // for CheckBaseMargin
#include "xgboost/c_api.h"         // for DMatrixHandle
#include "xgboost/context.h"       // for Context
#include "xgboost/data.h"          // for DMatrix

extern "C" void MockGpuMoveFieldsToDevice(DMatrixHandle handle) {
  auto& info = (*static_cast<std::shared_ptr<xgboost::DMatrix>*>(handle))->Info();
  auto ctx = xgboost::Context{}.MakeCUDA();
  for (auto* field : {info.labels.Data(), info.base_margin_.Data(), &info.weights_,
                      &info.labels_lower_bound_, &info.labels_upper_bound_}) {
    if (!field->Empty()) {
      field->SetDevice(ctx.Device());
      // Asking to write on the device makes the host's copy stale.
      field->DeviceSpan();
    }
  }
  // Our hook in upstream's data.cu, which the mock cannot compile, makes this check.
  xgboost::data::CheckBaseMargin(&ctx, info.base_margin_);
}
