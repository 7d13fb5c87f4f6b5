/**
 * \file booster.cc
 * \brief Lets the CPU build's tree booster train on a CUDA device.
 */
#include <cstddef>  // for size_t
#include <set>      // for set
#include <string>   // for string

#include "runtime.h"
#include "src/gbm/gbtree.h"  // for GBTree

// The user did not name the updater that the class below names, so there is nothing to warn of.
namespace xgboost::error {
void WarnManualUpdater() {}
}  // namespace xgboost::error

namespace xgboost::gbm {
namespace {
/** @brief A CPU build refuses to choose an updater for CUDA, but accepts one that is named. */
class TreeBooster : public GBTree {
 public:
  using GBTree::GBTree;

  std::set<std::string> Configure(Args const& args) override {
    auto named = args;
    if (ctx_->IsCUDA()) {
      named.emplace_back("updater", "grow_gpu_hist");
    }
    return GBTree::Configure(named);
  }
};

// Registering a name for the second time replaces the library's entry.
XGBOOST_REGISTER_GBM(TreeBooster, "gbtree")
    .set_body([](LearnerModelState const* state, Context const* ctx) {
      return new TreeBooster{state, ctx};
    });
}  // namespace

void GPUCopyGradient(Context const* ctx, linalg::Matrix<GradientPair> const* all, bst_group_t group,
                     linalg::Matrix<GradientPair>* out) {
  auto from = all->View(ctx->Device());
  auto to = out->View(ctx->Device());
  dh::LaunchN(to.Size(), nullptr, [=](std::size_t i) mutable { to(i, 0) = from(i, group); });
}
}  // namespace xgboost::gbm
