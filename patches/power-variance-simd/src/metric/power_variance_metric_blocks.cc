/**
 * Copyright 2027, XGBoost Contributors
 * \file power_variance_metric_blocks.cc
 * \brief Shares the rows among threads, for the vector kernel of the power-variance metrics.
 */
#include <dmlc/registry.h>

#include <algorithm>  // for min
#include <atomic>     // for atomic
#include <cstddef>    // for size_t

#include "../common/numeric.h"         // for TransformReduce
#include "../common/simd_blocks.h"     // for BlockWeights, ThreadsFor
#include "../data/base_margin.h"       // for CheckExposures
#include "deviance_metric.h"           // for EvalDeviance
#include "gamma_metric.h"              // for EvalGammaDeviance, EvalGammaNLogLik
#include "poisson_metric.h"            // for EvalPoissonNegLogLik
#include "power_variance_loss_simd.h"  // for LossSimd
#include "power_variance_metric.h"     // for FasterEvalKernel
#include "single_precision_loss.h"     // for PoissonLoss
#include "tweedie_metric.h"            // for EvalTweedieNLogLik

namespace xgboost::metric {
DMLC_REGISTRY_FILE_TAG(power_variance_metric_blocks);

namespace {
template <typename EvalFn>
auto VectorLoss(EvalFn const& eval) {
  return eval.Loss();
}
PoissonLoss VectorLoss(EvalPoissonNegLogLik const&) { return {}; }

/** @param eval Evaluates the rows that the vector kernel leaves over. */
template <typename EvalFn>
PackedReduceResult EvalCpu(Context const* ctx, HostDeviceVector<float> const& preds,
                           MetaInfo const& info, EvalFn eval) {
  namespace simd = common::simd;
  CHECK(info.labels.HostView().CContiguous());
  auto const* means = preds.ConstHostPointer();
  auto const* labels = info.labels.Data()->ConstHostPointer();
  auto row_weights = info.weights_.ConstHostSpan();

  using Loss = decltype(VectorLoss(eval));
  auto kernel = simd::Dispatch([](auto isa) { return &LossSimd<isa, Loss>::Sum; });
  std::atomic<bool> suspect{false};
  auto size = preds.Size();
  auto sum_block = [&](std::size_t block) {
    auto begin = block * simd::kBlockSize;
    auto n = std::min(simd::kBlockSize, size - begin);
    simd::BlockWeights weights{row_weights, info.labels.Shape(1), begin, n};
    simd::Leftovers leftovers;
    auto sums =
        kernel(VectorLoss(eval), means + begin, labels + begin, weights.Data(), n, &leftovers);
    for (auto offset : common::Span{leftovers.index, leftovers.size}) {
      auto i = begin + offset;
      if (double weight = weights.Data()[offset]; weight != 0.0) {
        sums.loss += weight * eval(labels[i], means[i]);
        if (means[i] == 0.0f && labels[i] > 0.0f) {
          suspect = true;
        }
      }
    }
    return PackedReduceResult{sums.loss, sums.weight};
  };
  auto result =
      common::TransformReduce<1>(common::DivRoundUp(size, simd::kBlockSize),
                                 simd::ThreadsFor(ctx, size), PackedReduceResult{}, sum_block);
  if (suspect) {
    data::CheckExposures(ctx, info);
  }
  return result;
}

template <typename EvalFn>
auto Register() {
  using Kernel = power_variance::FasterEvalKernel<EvalFn>;
  return common::KernelRegistration<Kernel>{DeviceOrd::kCPU, &EvalCpu<EvalFn>};
}

auto const kDeviance = Register<EvalDeviance>();
auto const kGammaDeviance = Register<EvalGammaDeviance>();
auto const kGammaNLogLik = Register<EvalGammaNLogLik>();
auto const kPoissonNLogLik = Register<EvalPoissonNegLogLik>();
auto const kTweedieNLogLik = Register<EvalTweedieNLogLik>();
}  // namespace
}  // namespace xgboost::metric
