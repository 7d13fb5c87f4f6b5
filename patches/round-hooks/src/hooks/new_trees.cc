/**
 * Copyright 2027, XGBoost Contributors
 * \file new_trees.cc
 * \brief The trees of one round, grown but not yet part of the model.
 */
#include "new_trees.h"

#include <algorithm>  // for all_of, max
#include <cmath>      // for abs, isnan

#include "../common/kernel.h"                // for DispatchKernel
#include "../common/simd_math.h"             // for kInf
#include "../predictor/prediction_kernel.h"  // for PredictFromLeafIdsKernel
#include "../tree/tree_view.h"               // for WalkTree

namespace xgboost::hooks {
NewTrees::NewTrees(Context const* ctx, Grown const& grown, HostDeviceVector<float> const& before,
                   std::size_t n_outputs)
    : ctx_{ctx}, grown_{grown}, before_{&before}, n_outputs_{n_outputs} {
  for (auto const& group : *grown_.trees) {
    first_node_.push_back(first_node_.back() + group.front()->NumNodes());
  }
}

bool NewTrees::HasPositions() const {
  auto complete = [n_rows = before_->Size() / n_outputs_](auto const& group) {
    return std::all_of(group.cbegin(), group.cend(),
                       [&](auto const& leaves) { return leaves.Size() == n_rows; });
  };
  return std::all_of(grown_.positions->cbegin(), grown_.positions->cend(), complete);
}

void NewTrees::AddTrees(HostDeviceVector<float>* margins) const {
  if (margins->Empty()) {
    return;
  }
  auto view = linalg::MakeTensorView(ctx_, margins, margins->Size() / n_outputs_, n_outputs_);
  auto width = n_outputs_ / this->NumGroups();
  for (std::size_t group = 0; group < this->NumGroups(); ++group) {
    std::vector<RegTree const*> trees;
    for (auto const& tree : grown_.trees->at(group)) {
      trees.push_back(tree.get());
    }
    auto const& positions = grown_.positions->at(group);
    for (auto const& position : positions) {
      position.SetDevice(ctx_->Device());
    }
    common::DispatchKernel<predictor::PredictFromLeafIdsKernel>(
        ctx_, common::Span{positions}, common::Span{trees},
        view.Slice(linalg::All(), linalg::Range(group * width, (group + 1) * width)));
  }
}

HostDeviceVector<float> const& NewTrees::After() {
  if (!applied_) {
    if (!grown_.current) {
      grown_.margins->SetDevice(ctx_->Device());
      grown_.margins->Resize(before_->Size());
      grown_.margins->Copy(*before_);
    }
    this->AddTrees(grown_.margins);
    grown_.current = false;
    applied_ = true;
  }
  return *grown_.margins;
}

void NewTrees::Direction(HostDeviceVector<float>* out) const {
  out->SetDevice(ctx_->Device());
  out->Resize(before_->Size());
  out->Fill(0.0f);
  this->AddTrees(out);
}

HostDeviceVector<bst_node_t> const& NewTrees::Positions(std::size_t group) const {
  return grown_.positions->at(group).front();
}

template <typename Fn>
void NewTrees::ForEachLeaf(Fn fn) const {
  for (std::size_t group = 0; group < this->NumGroups(); ++group) {
    for (auto const& tree : grown_.trees->at(group)) {
      for (bst_node_t nidx = 0; nidx < tree->NumNodes(); ++nidx) {
        auto pruned = !tree->IsMultiTarget() && tree->GetNodes(DeviceOrd::CPU())[nidx].IsDeleted();
        if (!pruned && tree->LeftChild(nidx) == RegTree::kInvalidNodeId) {
          fn(tree.get(), nidx, first_node_[group] + nidx);
        }
      }
    }
  }
}

std::vector<float> NewTrees::LeafValues() const {
  std::vector<float> values;
  this->ForEachLeaf([&](RegTree const* tree, bst_node_t nidx, std::size_t) {
    if (!tree->IsMultiTarget()) {
      return values.push_back(tree->GetNodes(DeviceOrd::CPU())[nidx].LeafValue());
    }
    auto leaf = tree->GetMultiTargetTree()->LeafValue(nidx);
    values.insert(values.cend(), leaf.Values().cbegin(), leaf.Values().cend());
  });
  return values;
}

float NewTrees::LargestLeaf() const {
  float largest = 0;
  for (auto value : this->LeafValues()) {
    largest = std::isnan(value) ? common::simd::kInf : std::max(largest, std::abs(value));
  }
  return largest;
}

bool NewTrees::HasSplit() const {
  bool found = false;
  this->ForEachLeaf([&](RegTree const*, bst_node_t nidx, std::size_t) {
    found = found || nidx != RegTree::kRoot;
  });
  return found;
}

void NewTrees::Transform(std::function<float(std::size_t, float)> const& fn) {
  applied_ = false;
  this->ForEachLeaf([&](RegTree* tree, bst_node_t nidx, std::size_t node) {
    if (!tree->IsMultiTarget()) {
      auto& leaf = (*tree)[nidx];
      return leaf.SetLeaf(fn(node, leaf.LeafValue()), leaf.RightChild());
    }
    for (auto& value : tree->GetMultiTargetTree()->MutableLeafValue(nidx)) {
      value = fn(node, value);
    }
  });
}

void NewTrees::Scale(std::vector<double> const& factors) {
  this->Transform([&](std::size_t node, float value) {
    return static_cast<float>(value * factors.at(factors.size() == 1 ? 0 : node));
  });
}

void NewTrees::Absorb(std::vector<float> const& shift, HostDeviceVector<float> const& unshifted) {
  for (bst_target_t group = 0; group < this->NumGroups(); ++group) {
    AddToLeaves(shift, 1.0f, group, grown_.trees->at(group).front().get());
  }
  before_ = &unshifted;
  grown_.current = applied_ = false;
}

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
}  // namespace xgboost::hooks
