/**
 * Copyright 2027, XGBoost Contributors
 * \file saved_tree.cc
 * \brief Checks a saved tree before it is loaded.
 */
#include "saved_tree.h"

#include <cstdint>  // for int64_t
#include <limits>   // for numeric_limits
#include <string>   // for to_string
#include <vector>   // for vector

#include "../common/categorical.h"   // for OutOfRangeCat
#include "../common/saved_fields.h"  // for SavedFields
#include "io_utils.h"                // for tree_field

namespace xgboost::tree {
namespace {
namespace tf = tree_field;
using common::SavedFields;
using Integers = std::vector<std::int64_t>;

constexpr std::int64_t kNone = RegTree::kInvalidNodeId;
// A scalar node keeps flags in the top bits of its parent and its feature. So the root's parent,
// and the feature of a node that pruning deleted, are both saved as this.
constexpr std::int64_t kNoneIn31Bits = std::numeric_limits<std::int32_t>::max();

bool IsIndex(std::int64_t index, std::int64_t size) { return index >= 0 && index < size; }

// Every node must lead up to the root, even one that pruning has cut off.
void CheckAncestry(SavedFields const& tree, Integers const& parents) {
  tree.Require(parents[0] == kNone || parents[0] == kNoneIn31Bits, "gives its root a parent");
  auto n_nodes = static_cast<bst_node_t>(parents.size());
  std::vector<bst_node_t> depths(n_nodes, 0);
  auto is_known = [&](std::int64_t nidx) { return nidx == RegTree::kRoot || depths[nidx] != 0; };
  for (bst_node_t nidx = 1; nidx < n_nodes; ++nidx) {
    // Parents nearly always come before their children, and then this is a single step.
    std::int64_t ancestor = nidx;
    bst_node_t n_steps = 0;
    for (; !is_known(ancestor); ancestor = parents[ancestor]) {
      tree.Require(IsIndex(parents[ancestor], n_nodes), "has no node ", parents[ancestor],
                   ", the parent of node ", ancestor);
      tree.Require(++n_steps < n_nodes, "has a cycle above node ", nidx);
    }
    auto depth = depths[ancestor] + n_steps;
    tree.Require(depth <= kMaxSavedDepth, "is more than ", kMaxSavedDepth, " levels deep");
    for (ancestor = nidx; !is_known(ancestor); ancestor = parents[ancestor]) {
      depths[ancestor] = depth--;
    }
  }
}

// Return the number of leaf vectors, which the leaves index with their right child.
std::int64_t CheckVectorLeaves(SavedFields const& tree, TreeParam const& param,
                               bst_target_t n_outputs) {
  tree.Require(param.size_leaf_vector == n_outputs, "has ", param.size_leaf_vector,
               " values in a leaf, but the model has ", n_outputs, " outputs");
  tree.Require(param.num_deleted == 0, "has both vector leaves and deleted nodes");
  // Splits may have been chosen on fewer targets than the leaves have.
  auto n_weights = tree.Length(tf::kBaseWeight);
  tree.Require(n_weights != 0 && n_weights % param.num_nodes == 0, "has ", n_weights,
               " values in `", tf::kBaseWeight, "` for ", param.num_nodes, " nodes");
  auto n_values = tree.Length(tf::kLeafWeight);
  tree.Require(n_values % n_outputs == 0, "has part of a leaf in `", tf::kLeafWeight, "`");
  return n_values / n_outputs;
}

void CheckNodes(SavedFields const& tree, TreeParam const& param, LearnerModelState const& state) {
  auto is_vector = param.size_leaf_vector > 1;
  auto n_vectors = is_vector ? CheckVectorLeaves(tree, param, state.num_output_group) : 0;
  auto lefts = tree.Integers(tf::kLeft);
  auto rights = tree.Integers(tf::kRight);
  auto parents = tree.Integers(tf::kParent);
  auto features = tree.Integers(tf::kSplitIdx);
  CheckAncestry(tree, parents);

  auto in_use = [&](std::int64_t nidx) { return IsIndex(features[nidx], kNoneIn31Bits); };
  tree.Require(in_use(RegTree::kRoot), "has an invalid feature at its root");
  for (bst_node_t nidx = 0; nidx < param.num_nodes; ++nidx) {
    auto left = lefts[nidx], right = rights[nidx];
    if (left == kNone) {
      // The exact method marks a leaf that may yet be split with a right child of zero.
      tree.Require(is_vector ? IsIndex(right, n_vectors) : right == kNone || right == 0, "has ",
                   right, " as the right child of the leaf ", nidx);
      continue;
    }
    tree.Require(IsIndex(features[nidx], state.num_feature), "splits node ", nidx, " on feature ",
                 features[nidx], ", but the model has ", state.num_feature, " features");
    // Prediction finds the right child by adding one to the left. As the parents have no cycle,
    // children that agree with them have none either.
    tree.Require(IsIndex(left, param.num_nodes - 1) && right == left + 1 && parents[left] == nidx &&
                     parents[right] == nidx && in_use(left) && in_use(right),
                 "has ", left, " and ", right, " as the children of node ", nidx,
                 ". They must be adjacent nodes in use, whose parent it is");
  }
}

// The categorical nodes are listed in order, each with the next run of `categories`.
void CheckCategories(SavedFields const& tree, bst_node_t n_nodes) {
  tree.RequireLength("split_type", n_nodes);
  auto types = tree.Integers("split_type");
  Integers nodes;
  for (bst_node_t nidx = 0; nidx < n_nodes; ++nidx) {
    if (types[nidx] != static_cast<std::int64_t>(FeatureType::kNumerical)) {
      tree.Require(types[nidx] == static_cast<std::int64_t>(FeatureType::kCategorical),
                   "has an unknown type of split at node ", nidx);
      nodes.push_back(nidx);
    }
  }
  tree.Require(tree.Integers("categories_nodes") == nodes,
               "has a `categories_nodes` that disagrees with its `split_type`");
  tree.RequireLength("categories_segments", nodes.size());
  tree.RequireLength("categories_sizes", nodes.size());

  auto begins = tree.Integers("categories_segments");
  auto sizes = tree.Integers("categories_sizes");
  auto categories = tree.Integers("categories");
  std::int64_t end = 0, n_categories = categories.size();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    tree.Require(begins[i] == end && sizes[i] > 0 && sizes[i] <= n_categories - end,
                 "has an invalid run of categories for node ", nodes[i]);
    end += sizes[i];
  }
  tree.RequireLength("categories", end);
  for (auto category : categories) {
    tree.Require(IsIndex(category, common::OutOfRangeCat()), "has the category ", category);
  }
}
}  // namespace

void CheckSavedTree(Json const& in, bst_tree_t tree_id, LearnerModelState const& state) {
  SavedFields tree{in, "tree " + std::to_string(tree_id)};
  TreeParam param;
  param.FromJson(tree.At("tree_param"));
  tree.Require(param.num_nodes > 0, "has no root");
  for (auto const* key : {&tf::kLeft, &tf::kRight, &tf::kParent, &tf::kSplitIdx, &tf::kSplitCond,
                          &tf::kDftLeft, &tf::kLossChg, &tf::kSumHess}) {
    tree.RequireLength(*key, param.num_nodes);
  }
  CheckNodes(tree, param, state);
  if (tree.Has("split_type")) {
    CheckCategories(tree, param.num_nodes);
  } else {  // The tree is from before categorical splits.
    tree.Require(param.size_leaf_vector <= 1 &&
                     (!tree.Has("categories_nodes") || tree.Length("categories_nodes") == 0),
                 "lacks `split_type`");
  }
}
}  // namespace xgboost::tree
