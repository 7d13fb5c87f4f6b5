/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>   // for nanf
#include <memory>  // for unique_ptr
#include <vector>  // for vector

#include "../../../src/common/cuda_rt_utils.h"  // for AllVisibleGPUs
#include "../../../src/data/adapter.h"          // for DenseAdapter
#include "../../../src/tree/param.h"            // for TrainParam
#include "xgboost/gradient.h"                   // for GradientContainer
#include "xgboost/task.h"                       // for ObjInfo
#include "xgboost/tree_updater.h"               // for TreeUpdater

namespace xgboost::tree {
namespace {
void ExpectEachTreeToFollowItsParameters(char const* device, char const* name) {
  Context ctx;
  ctx.UpdateAllowUnknown(Args{{"device", device}});
  std::vector<float> feature{0, 0, 1, 1};
  data::DenseAdapter adapter{feature.data(), feature.size(), 1};
  std::unique_ptr<DMatrix> matrix{DMatrix::Create(&adapter, std::nanf(""), 1)};
  ObjInfo task{ObjInfo::kRegression};
  for (bst_target_t n_targets : {1, 2}) {
    std::unique_ptr<TreeUpdater> updater{TreeUpdater::Create(name, &ctx, &task)};
    updater->Configure({});
    auto count_nodes = [&](char const* min_split_loss) {
      TrainParam param;
      param.UpdateAllowUnknown(Args{{"min_split_loss", min_split_loss}});
      GradientContainer gradient;
      gradient.gpair.Reshape(feature.size(), n_targets);
      for (std::size_t i = 0; i < gradient.gpair.Size(); ++i) {
        gradient.gpair.Data()->HostVector()[i] = {feature[i / n_targets] - 0.5f, 1.0f};
      }
      gradient.gpair.SetDevice(ctx.Device());
      RegTree tree{n_targets, 1};
      std::vector<HostDeviceVector<bst_node_t>> positions(1);
      updater->Update(&param, &gradient, matrix.get(), common::Span{positions}, {&tree});
      return tree.NumNodes();
    };
    EXPECT_EQ(count_nodes("0"), 3);
    EXPECT_EQ(count_nodes("100"), 1);
  }
}
}  // namespace

TEST(ChangingTreeParameters, OnTheCpu) {
  ExpectEachTreeToFollowItsParameters("cpu", "grow_quantile_histmaker");
}

TEST(ChangingTreeParameters, OnCuda) {
  if (curt::AllVisibleGPUs() == 0) {
    GTEST_SKIP() << "There is no GPU.";
  }
  ExpectEachTreeToFollowItsParameters("cuda", "grow_gpu_hist");
}
}  // namespace xgboost::tree
