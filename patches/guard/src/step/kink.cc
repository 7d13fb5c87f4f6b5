/**
 * Copyright 2027, XGBoost Contributors
 * \file kink.cc
 * \brief Remembers the steps that a kink has ruled out.
 */
#include "kink.h"

#include <algorithm>   // for any_of, transform
#include <cstddef>     // for size_t
#include <functional>  // for plus

#include "../common/pass.h"  // for RunPass
#include "passes.h"          // for AddPairs, MixShifts

namespace xgboost::step {
using common::ForReading;
using common::ForWriting;

void KinkMemory::Clear(Context const* ctx, linalg::Matrix<GradientPair> const& like) {
  shift_ = linalg::Constant(ctx, GradientPair{}, like.Shape(0), like.Shape(1));
}

void KinkMemory::Apply(Context const* ctx, linalg::Matrix<GradientPair>* gpair) {
  auto size = gpair->Size();
  if (shift_.Size() != size) {  // The data has been replaced.
    this->Clear(ctx, *gpair);
  }
  common::RunPass(
      ctx, size,
      pass::AddPairs{ForWriting(ctx, gpair->Data(), size), ForReading(ctx, *shift_.Data())});
}

void KinkMemory::Learn(Probe const& probe, Evaluation const& start, PerPart slopes,
                       linalg::Matrix<GradientPair> const& rejected, PerPart const& factors) {
  auto const* ctx = probe.Ctx();
  auto was_active = active_;
  active_ = std::any_of(factors.cbegin(), factors.cend(), [](double f) { return f < kStuck; });
  if (!active_) {
    return;
  }
  if (was_active) {
    auto shifted = probe.Slopes(shift_);
    std::transform(slopes.cbegin(), slopes.cend(), shifted.cbegin(), slopes.begin(), std::plus{});
  } else {
    this->Clear(ctx, rejected);
  }

  // For each part, find the share of the far side's gradient that makes the slope zero.
  auto far = probe.Slopes(rejected);
  HostDeviceVector<float> shares;
  for (std::size_t i = 0; i < far.size(); ++i) {
    auto share = slopes[i] < 0 && far[i] > 0 ? slopes[i] / (slopes[i] - far[i]) : 0.0;
    shares.HostVector().push_back(factors[i] < kStuck ? share : -1);
  }
  pass::MixShifts mix{ForWriting(ctx, shift_.Data(), shift_.Size()),
                      ForReading(ctx, *start.gpair.Data()),
                      ForReading(ctx, *rejected.Data()),
                      shift_.Shape(1),
                      probe.GetParts(),
                      ForReading(ctx, shares)};
  common::RunPass(ctx, shift_.Size(), mix);
}
}  // namespace xgboost::step
