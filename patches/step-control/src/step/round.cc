/**
 * Copyright 2027, XGBoost Contributors
 * \file round.cc
 * \brief The trees of one boosting round.
 */
#include "round.h"

#include <algorithm>  // for all_of, max
#include <cmath>      // for abs, isnan

#include "../common/kernel.h"                // for DispatchKernel
#include "../common/simd_math.h"             // for kInf
#include "../predictor/prediction_kernel.h"  // for PredictFromLeafIdsKernel

namespace xgboost::step {
bool GrownTrees::HasPositions(std::size_t n_rows) const {
  auto complete = [&](auto const& group) {
    return std::all_of(group.cbegin(), group.cend(),
                       [&](auto const& leaves) { return leaves.Size() == n_rows; });
  };
  return positions->size() == trees->size() &&
         std::all_of(positions->cbegin(), positions->cend(), complete);
}

Round::Round(Context const* ctx, GrownTrees const& grown, HostDeviceVector<float> const& before,
             std::size_t n_outputs)
    : ctx_{ctx}, grown_{grown}, before_{before}, n_outputs_{n_outputs} {
  for (auto const& group : *grown_.trees) {
    first_node_.push_back(first_node_.back() + group.front()->NumNodes());
  }
}

void Round::AddTrees(HostDeviceVector<float>* margins) const {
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

HostDeviceVector<float> const& Round::After() {
  if (!applied_) {
    if (!grown_.current) {
      grown_.margins->SetDevice(ctx_->Device());
      grown_.margins->Resize(before_.Size());
      grown_.margins->Copy(before_);
    }
    this->AddTrees(grown_.margins);
    grown_.current = false;
    applied_ = true;
  }
  return *grown_.margins;
}

void Round::Direction(HostDeviceVector<float>* out) const {
  out->SetDevice(ctx_->Device());
  out->Resize(before_.Size());
  out->Fill(0.0f);
  this->AddTrees(out);
}

HostDeviceVector<bst_node_t> const& Round::Positions(std::size_t group) const {
  return grown_.positions->at(group).front();
}

template <typename Fn>
void Round::ForEachLeaf(Fn fn) const {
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

std::vector<float> Round::LeafValues() const {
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

float Round::LargestLeaf() const {
  float largest = 0;
  for (auto value : this->LeafValues()) {
    largest = std::isnan(value) ? common::simd::kInf : std::max(largest, std::abs(value));
  }
  return largest;
}

bool Round::HasSplit() const {
  bool found = false;
  this->ForEachLeaf([&](RegTree const*, bst_node_t nidx, std::size_t) {
    found = found || nidx != RegTree::kRoot;
  });
  return found;
}

void Round::Transform(std::function<float(std::size_t, float)> const& fn) {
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

void Round::Scale(PerPart const& factors) {
  this->Transform([&](std::size_t node, float value) {
    return static_cast<float>(value * factors.at(factors.size() == 1 ? 0 : node));
  });
}
}  // namespace xgboost::step
