/**
 * Copyright 2027, XGBoost Contributors
 * \file offset_kernel.h
 * \brief Kernels that fit a power-variance intercept to a base margin, and apply it.
 */
#ifndef XGBOOST_OBJECTIVE_OFFSET_KERNEL_H_
#define XGBOOST_OBJECTIVE_OFFSET_KERNEL_H_

#include <cstddef>  // for size_t

#include "../common/optional_weight.h"   // for OptionalWeights
#include "power_variance.h"              // for PowerVarianceTerms
#include "xgboost/base.h"                // for GradientPairPrecise
#include "xgboost/context.h"             // for Context
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/linalg.h"              // for VectorView

namespace xgboost::obj {
/** @brief A and B of a row at its offset, as a pair. The views are on the device that runs it. */
struct TermsAtOffset {
  float power;
  linalg::VectorView<float const> offsets;
  linalg::VectorView<float const> labels;
  common::OptionalWeights weights;

  XGBOOST_DEVICE GradientPairPrecise operator()(std::size_t row) const {
    if (weights[row] == 0) {
      return {};
    }
    auto terms = PowerVarianceTerms<double>::At(power, offsets(row), labels(row));
    return {weights[row] * terms.a, weights[row] * terms.b};
  }
};

struct SumTermsKernel {
  using Signature = GradientPairPrecise(Context const*, TermsAtOffset const&);
};

/** @brief Adds the second vector to each row of the first, a row-major matrix. */
struct ShiftMarginsKernel {
  using Signature = void(Context const*, HostDeviceVector<float>*, HostDeviceVector<float> const&);
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_OFFSET_KERNEL_H_
