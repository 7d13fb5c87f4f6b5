/**
 * \file predictor.cc
 * \brief Predicts for the device with the host's trees, and leaves the margins on the device.
 */
#include <cstddef>  // for size_t
#include <vector>   // for vector

#include "elementwise.h"
#include "src/common/kernel.h"                // for KernelRegistration
#include "src/gbm/gbtree_model.h"             // for GBTreeModel
#include "src/predictor/prediction_kernel.h"  // for PredictBatchKernel
#include "src/tree/sample_position.h"         // for SamplePosition
#include "src/tree/tree_view.h"               // for MultiTargetTreeView
#include "uncounted_copies.h"

namespace xgboost::predictor {
namespace {
void InitBaseScore(Context const*, linalg::VectorView<float const> score,
                   linalg::MatrixView<float> margins) {
  linalg::cuda_impl::ElementWiseKernel(margins, [=](std::size_t row, std::size_t target) mutable {
    margins(row, target) = score(target);
  });
}

void PredictBatch(Context const* ctx, DMatrix* data, HostDeviceVector<float>* margins,
                  gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                  std::vector<float> const* tree_weights) {
  mock::SetDevice(ctx->Ordinal());
  auto cpu = ctx->MakeCPU();
  HostDeviceVector<float> on_host{mock::ReadOnDevice(ctx, *margins)};
  common::DispatchKernel<PredictBatchKernel>(&cpu, data, &on_host, model, begin, end, tree_weights);
  mock::WriteOnDevice(ctx, on_host, margins);
}

void AddLeaves(RegTree const* tree, common::Span<bst_node_t const> positions,
               linalg::MatrixView<float> margins) {
  auto leaf = [&](std::size_t row) { return tree::SamplePosition::Decode(positions[row]); };
  mock::DeviceAccess access;
  if (tree->IsMultiTarget()) {
    tree::MultiTargetTreeView view{DeviceOrd::CPU(), false, tree};
    for (std::size_t row = 0; row < positions.size(); ++row) {
      for (std::size_t target = 0; target < margins.Shape(1); ++target) {
        margins(row, target) += view.LeafValue(leaf(row))(target);
      }
    }
  } else {
    auto nodes = tree->GetNodes(DeviceOrd::CPU());
    for (std::size_t row = 0; row < positions.size(); ++row) {
      margins(row, 0) += nodes[leaf(row)].LeafValue();
    }
  }
}

void PredictFromLeafIds(Context const* ctx,
                        common::Span<HostDeviceVector<bst_node_t> const> positions,
                        common::Span<RegTree const*> trees, linalg::MatrixView<float> margins) {
  mock::SetDevice(ctx->Ordinal());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    auto on_device = positions[i].ConstDeviceSpan();
    CHECK_EQ(on_device.size(), margins.Shape(0));
    if (!on_device.empty()) {
      mock::RequireOnDevice(on_device.data(), on_device.size_bytes());
      mock::RequireOnDevice(margins.Values().data(), sizeof(float));
      AddLeaves(trees[i], on_device, margins);
    }
  }
}

common::KernelRegistration<InitBaseScoreKernel> const kInit{DeviceOrd::kCUDA, &InitBaseScore};
common::KernelRegistration<PredictBatchKernel> const kBatch{DeviceOrd::kCUDA, &PredictBatch};
common::KernelRegistration<PredictFromLeafIdsKernel> const kFromLeaves{DeviceOrd::kCUDA,
                                                                       &PredictFromLeafIds};
}  // namespace
}  // namespace xgboost::predictor
