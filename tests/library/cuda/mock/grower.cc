/**
 * \file grower.cc
 * \brief Grows the device's trees with the CPU's histogram method.
 *
 * Like upstream's grower, it reads the gradient on the device and leaves each row's leaf there.
 */
#include <cstddef>  // for size_t
#include <memory>   // for unique_ptr
#include <set>      // for set
#include <string>   // for string
#include <vector>   // for vector

#include "device.h"
#include "uncounted_copies.h"
#include "xgboost/gradient.h"      // for GradientContainer
#include "xgboost/tree_updater.h"  // for TreeUpdater

namespace xgboost::tree {
namespace {
class Grower : public TreeUpdater {
 public:
  Grower(Context const* ctx, ObjInfo const* task)
      : TreeUpdater{ctx},
        cpu_{ctx->MakeCPU()},
        on_host_{TreeUpdater::Create("grow_quantile_histmaker", &cpu_, task)} {}

  std::set<std::string> Configure(Args const& args) override { return on_host_->Configure(args); }
  void LoadConfig(Json const& in) override { on_host_->LoadConfig(in); }
  void SaveConfig(Json* out) const override { on_host_->SaveConfig(out); }
  char const* Name() const override { return "grow_gpu_hist"; }

  void Update(TrainParam const* param, GradientContainer* gradient, DMatrix* data,
              common::Span<HostDeviceVector<bst_node_t>> out_positions,
              std::vector<RegTree*> const& trees) override {
    CHECK(!gradient->HasValueGrad()) << "The mock does not grow trees on a reduced gradient.";
    mock::SetDevice(ctx_->Ordinal());
    GradientContainer host_gradient;
    host_gradient.gpair = mock::ReadOnDevice(ctx_, gradient->gpair);
    std::vector<HostDeviceVector<bst_node_t>> positions(out_positions.size());

    // The random generator is part of the context, so its state goes to the copy and comes back.
    cpu_ = ctx_->MakeCPU();
    on_host_->Update(param, &host_gradient, data, common::Span{positions}, trees);
    ctx_->Rng() = cpu_.Rng();

    for (std::size_t i = 0; i < positions.size(); ++i) {
      mock::WriteOnDevice(ctx_, positions[i], &out_positions[i]);
    }
  }

 private:
  Context cpu_;
  std::unique_ptr<TreeUpdater> on_host_;
};

XGBOOST_REGISTER_TREE_UPDATER(Grower, "grow_gpu_hist")
    .set_body([](Context const* ctx, ObjInfo const* task) { return new Grower{ctx, task}; });
}  // namespace
}  // namespace xgboost::tree
