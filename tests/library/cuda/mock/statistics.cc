/**
 * \file statistics.cc
 * \brief Computes upstream's sums and means of device memory with the CPU's code.
 *
 * The CPU's training calls these functions too, and reaches the library's own versions unchanged.
 */
#include "device.h"
#include "original.h"
#include "src/common/linalg_op.h"        // for SmallHistogram
#include "src/common/optional_weight.h"  // for SumOptionalWeights
#include "src/common/stats.h"            // for Mean, SampleMean, WeightedSampleMean
#include "src/tree/fit_stump.h"          // for FitStump
#include "uncounted_copies.h"

namespace xgboost {
namespace {
/** @brief Fill `out` on the device with what `compute(cpu, result)` gives on the host. */
template <typename Compute>
void ComputeOnHost(Context const* ctx, linalg::Vector<float>* out, Compute compute) {
  auto cpu = ctx->MakeCPU();
  linalg::Vector<float> result;
  compute(&cpu, &result);
  mock::WriteOnDevice(ctx, result, out);
}
}  // namespace

double common::SumOptionalWeights(Context const* ctx, OptionalWeights const& weights,
                                  bst_idx_t n_rows) {
  static auto* original = mock::Original(&SumOptionalWeights);
  if (!ctx->IsCUDA() || weights.Empty()) {
    return original(ctx, weights, n_rows);
  }
  mock::RequireOnDevice(weights.Data(), weights.Size() * sizeof(float));
  auto cpu = ctx->MakeCPU();
  mock::DeviceAccess access;
  return original(&cpu, weights, n_rows);
}

void common::Mean(Context const* ctx, linalg::VectorView<float const> values,
                  linalg::Vector<float>* out) {
  static auto* original = mock::Original(&Mean);
  if (!ctx->IsCUDA()) {
    return original(ctx, values, out);
  }
  ComputeOnHost(ctx, out, [&](auto* cpu, auto* result) {
    mock::DeviceAccess access;
    original(cpu, values, result);
  });
}

void common::SampleMean(Context const* ctx, linalg::Matrix<float> const& values,
                        linalg::Vector<float>* out) {
  static auto* original = mock::Original(&SampleMean);
  if (!ctx->IsCUDA()) {
    return original(ctx, values, out);
  }
  ComputeOnHost(ctx, out, [&](auto* cpu, auto* result) {
    original(cpu, mock::ReadOnDevice(ctx, values), result);
  });
}

void common::WeightedSampleMean(Context const* ctx, linalg::Matrix<float> const& values,
                                HostDeviceVector<float> const& weights,
                                linalg::Vector<float>* out) {
  static auto* original = mock::Original(&WeightedSampleMean);
  if (!ctx->IsCUDA()) {
    return original(ctx, values, weights, out);
  }
  ComputeOnHost(ctx, out, [&](auto* cpu, auto* result) {
    HostDeviceVector<float> host_weights{mock::ReadOnDevice(ctx, weights)};
    original(cpu, mock::ReadOnDevice(ctx, values), host_weights, result);
  });
}

void tree::FitStump(Context const* ctx, linalg::Matrix<GradientPair> const& pairs,
                    bst_target_t n_targets, linalg::Vector<float>* out) {
  static auto* original = mock::Original(&FitStump);
  if (!ctx->IsCUDA()) {
    return original(ctx, pairs, n_targets, out);
  }
  ComputeOnHost(ctx, out, [&](auto* cpu, auto* result) {
    original(cpu, mock::ReadOnDevice(ctx, pairs), n_targets, result);
  });
}

void linalg::SmallHistogram(Context const* ctx, MatrixView<float const> indices,
                            common::OptionalWeights const& weights, VectorView<float> bins) {
  static auto* original = mock::Original(&SmallHistogram);
  auto cpu = ctx->MakeCPU();
  mock::DeviceAccess access;
  original(&cpu, indices, weights, bins);
}
}  // namespace xgboost
