/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_passes.h
 * \brief The passes over rows of the power-variance objectives.
 */
#ifndef XGBOOST_OBJECTIVE_POWER_VARIANCE_PASSES_H_
#define XGBOOST_OBJECTIVE_POWER_VARIANCE_PASSES_H_

#include <cstddef>  // for size_t

#include "../common/optional_weight.h"  // for OptionalWeights
#include "power_variance.h"             // for PowerVarianceGradient
#include "xgboost/data.h"               // for MetaInfo
#include "xgboost/linalg.h"             // for Matrix, VectorView

namespace xgboost::obj {
/** @brief Writes the gradient pair of each element of row-major arrays. */
struct WritePowerVarianceGradient {
  PowerVarianceGradient gradient;
  float const* margins;
  float const* labels;
  common::OptionalWeights weights;
  std::size_t n_targets;
  GradientPair* out;

  XGBOOST_DEVICE void operator()(std::size_t i) const {
    out[i] = gradient(margins[i], labels[i], weights[n_targets == 1 ? i : i / n_targets]);
  }
};

/** @brief The inverse link, which turns each margin into a mean. */
struct Exponentiate {
  float* values;
  XGBOOST_DEVICE void operator()(std::size_t i) const { values[i] = common::simd::Exp(values[i]); }
};

/** @brief Gives A and B of each row at its offset, as a pair. */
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

/** @brief An optional kernel that writes the gradient faster, and refuses unexposed events. */
struct PowerVarianceGradientKernel {
  using Signature = void(Context const*, HostDeviceVector<float> const&, MetaInfo const&,
                         bst_target_t, PowerVarianceGradient, linalg::Matrix<GradientPair>*);
};

/** @brief An optional kernel that does the work of `Exponentiate` faster. */
struct PowerVariancePredTransformKernel {
  using Signature = void(Context const*, HostDeviceVector<float>*);
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_POWER_VARIANCE_PASSES_H_
