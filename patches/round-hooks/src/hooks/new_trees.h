/**
 * Copyright 2027, XGBoost Contributors
 * \file new_trees.h
 * \brief The trees of one round, grown but not yet part of the model.
 */
#ifndef XGBOOST_HOOKS_NEW_TREES_H_
#define XGBOOST_HOOKS_NEW_TREES_H_

#include <cstddef>     // for size_t
#include <functional>  // for function
#include <memory>      // for unique_ptr
#include <vector>      // for vector

#include "xgboost/context.h"             // for Context
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/tree_model.h"          // for RegTree

namespace xgboost::hooks {
/** @brief Lets hooks change the leaf values, and keeps the margins in step with them. */
class NewTrees {
 public:
  /** @brief What the tree booster hands over. Both lists go by output group, and then by tree. */
  struct Grown {
    std::vector<std::vector<std::unique_ptr<RegTree>>>* trees;
    /** @brief The leaf of each row, encoded by `tree::SamplePosition`. */
    std::vector<std::vector<HostDeviceVector<bst_node_t>>> const* positions;
    /** @brief The booster's cached margins, which `After` brings up to date. */
    HostDeviceVector<float>* margins;
    /** @brief Whether those equal the margins from before the round, which saves a copy. */
    bool current;
  };

  NewTrees(Context const* ctx, Grown const& grown, HostDeviceVector<float> const& before,
           std::size_t n_outputs);

  /** @brief Some updaters do not report each row's leaf. Then no margins can be computed here. */
  [[nodiscard]] bool HasPositions() const;
  /** @brief The margins without these trees. */
  [[nodiscard]] HostDeviceVector<float> const& Before() const { return *before_; }
  /** @brief The margins with these trees, exactly as a prediction would give them. */
  HostDeviceVector<float> const& After();
  /** @brief Write the sum of the trees for each row and output. */
  void Direction(HostDeviceVector<float>* out) const;

  [[nodiscard]] std::size_t NumGroups() const { return grown_.trees->size(); }
  [[nodiscard]] std::size_t TreesPerGroup() const { return grown_.trees->front().size(); }
  /** @brief The leaf of each row in the group's first tree. */
  [[nodiscard]] HostDeviceVector<bst_node_t> const& Positions(std::size_t group) const;
  /**
   * @brief The nodes of all groups' first trees are numbered in one sequence. This is the number of
   *        the group's root, and for the argument `NumGroups()` it is the count of them all.
   */
  [[nodiscard]] std::size_t FirstNode(std::size_t group) const { return first_node_[group]; }

  /** @brief All leaf values, in the order in which `Transform` visits them. */
  [[nodiscard]] std::vector<float> LeafValues() const;
  /** @brief The largest magnitude of a leaf value, which is infinite if there is a NaN. */
  [[nodiscard]] float LargestLeaf() const;
  [[nodiscard]] bool HasSplit() const;

  /** @brief Replace each leaf value with `fn(node, value)`, numbering nodes as `FirstNode` does. */
  void Transform(std::function<float(std::size_t, float)> const& fn);
  /** @param factors One for the round, or one for each node. */
  void Scale(std::vector<double> const& factors);
  /**
   * @brief Take a constant out of the starting margins, and put it into each group's first tree.
   *
   * @param shift     One value for each output.
   * @param unshifted The starting margins without it.
   */
  void Absorb(std::vector<float> const& shift, HostDeviceVector<float> const& unshifted);

 private:
  void AddTrees(HostDeviceVector<float>* margins) const;
  /** @brief Call `fn(tree, node id, node number)` for each leaf. */
  template <typename Fn>
  void ForEachLeaf(Fn fn) const;

  Context const* ctx_;
  Grown grown_;
  HostDeviceVector<float> const* before_;
  std::size_t n_outputs_;
  std::vector<std::size_t> first_node_{0};
  /** @brief Whether the cached margins include the trees as they now are. */
  bool applied_{false};
};

/** @brief Add `sign` times each output's value to every leaf of one of the group's trees. */
void AddToLeaves(std::vector<float> const& values, float sign, bst_target_t group, RegTree* tree);
}  // namespace xgboost::hooks

#endif  // XGBOOST_HOOKS_NEW_TREES_H_
