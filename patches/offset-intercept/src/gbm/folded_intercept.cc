/**
 * Copyright 2027, XGBoost Contributors
 * \file folded_intercept.cc
 * \brief An intercept that lives in the leaves of each output's first tree.
 */
#include "folded_intercept.h"

#include <sstream>  // for stringstream
#include <utility>  // for exchange

#include "../common/param_array.h"           // for ParamArray
#include "../predictor/prediction_kernel.h"  // for InitOutPredictions
#include "../tree/tree_view.h"               // for WalkTree

namespace xgboost::gbm {
namespace {
constexpr char kKey[] = "folded_intercept";

void AddToLeaves(std::vector<float> const& values, float sign, bst_target_t group, RegTree* tree) {
  tree::WalkTree(*tree, [&](auto const& view, bst_node_t nidx) {
    if (view.IsLeaf(nidx) && tree->IsMultiTarget()) {
      auto leaf = tree->GetMultiTargetTree()->MutableLeafValue(nidx);
      for (std::size_t k = 0; k < leaf.size(); ++k) {
        leaf[k] += sign * values.at(k);
      }
    } else if (view.IsLeaf(nidx)) {
      auto& leaf = (*tree)[nidx];
      leaf.SetLeaf(leaf.LeafValue() + sign * values.at(group), leaf.RightChild());
    }
    return true;
  });
}
}  // namespace

bool FoldedIntercept::Fold(TreesOneIter const& trees) {
  if (pending.empty()) {
    return false;
  }
  for (bst_target_t group = 0; group < trees.size(); ++group) {
    AddToLeaves(pending, 1.0f, group, trees[group].front().get());
  }
  folded = std::exchange(pending, {});
  return true;
}

bool RestartCache(Context const* ctx, MetaInfo const& info, GBTreeModel const& model,
                  step::GrownTrees const& grown) {
  if (info.num_row_ == 0 || !grown.HasPositions(info.num_row_)) {
    return false;
  }
  predictor::InitOutPredictions(ctx, info, grown.margins, model);
  grown.margins->SetDevice(ctx->Device());
  step::Round{ctx, grown, *grown.margins, model.learner_model_state->OutputLength()}.After();
  return true;
}

void FoldedIntercept::Unfold(bst_target_t group, RegTree* tree) const {
  if (!pending.empty()) {
    AddToLeaves(pending, -1.0f, group, tree);
  }
}

void FoldedIntercept::Save(Json* booster) const {
  if (!folded.empty()) {
    std::stringstream text;
    text << common::ParamArray<float>{kKey, folded};
    (*booster)[kKey] = text.str();
  }
}

void FoldedIntercept::Load(Json const& booster, bst_target_t n_outputs) {
  folded.clear();
  if (get<Object const>(booster).count(kKey) != 0) {
    std::stringstream text{get<String const>(booster[kKey])};
    common::ParamArray<float> values{kKey};
    CHECK(text >> values && values.size() == n_outputs) << "Invalid `" << kKey << "` in the model.";
    folded = values.Get();
  }
}
}  // namespace xgboost::gbm
