/**
 * Copyright 2027, XGBoost Contributors
 * \file kink.cc
 * \brief Remembers the steps that a kink has ruled out.
 */
#include "kink.h"

#include <algorithm>   // for any_of, transform
#include <cstddef>     // for size_t
#include <functional>  // for plus

namespace xgboost::step {
void KinkMemory::Apply(linalg::Matrix<GradientPair>* gpair) {
  auto& shifts = shift_.Data()->HostVector();
  if (shifts.size() != gpair->Size()) {  // The data has been replaced.
    shift_.Reshape(gpair->Shape());
    shift_.Data()->Fill({});
  }
  auto& pairs = gpair->Data()->HostVector();
  std::transform(pairs.cbegin(), pairs.cend(), shifts.cbegin(), pairs.begin(), std::plus{});
}

void KinkMemory::Learn(Probe const& probe, Evaluation const& start, PerPart slopes,
                       linalg::Matrix<GradientPair> const& rejected, PerPart const& factors) {
  auto was_active = active_;
  active_ = std::any_of(factors.cbegin(), factors.cend(), [](double f) { return f < kStuck; });
  if (!active_) {
    return;
  }
  if (was_active) {
    auto shifted = probe.Slopes(shift_);
    std::transform(slopes.cbegin(), slopes.cend(), shifted.cbegin(), slopes.begin(), std::plus{});
  } else {
    shift_.Reshape(rejected.Shape());
    shift_.Data()->Fill({});
  }

  // The share of the far side at which each part's slope is zero.
  auto shares = probe.Slopes(rejected);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i] = slopes[i] < 0 && shares[i] > 0 ? slopes[i] / (slopes[i] - shares[i]) : 0.0;
  }
  auto near = start.gpair.HostView();
  auto far = rejected.HostView();
  auto shift = shift_.HostView();
  for (std::size_t row = 0; row < shift.Shape(0); ++row) {
    for (std::size_t k = 0; k < shift.Shape(1); ++k) {
      auto part = probe.Part(row, k);
      auto share = static_cast<float>(shares[part]);
      auto mixed = shift(row, k) * (1 - share) + (far(row, k) - near(row, k)) * share;
      shift(row, k) = factors[part] < kStuck ? mixed : GradientPair{};
    }
  }
}
}  // namespace xgboost::step
