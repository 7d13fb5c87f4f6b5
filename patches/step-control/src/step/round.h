/**
 * Copyright 2027, XGBoost Contributors
 * \file round.h
 * \brief The trees of one boosting round, grown but not yet part of the model.
 */
#ifndef XGBOOST_STEP_ROUND_H_
#define XGBOOST_STEP_ROUND_H_

#include <cstddef>     // for size_t
#include <functional>  // for function
#include <memory>      // for unique_ptr
#include <vector>      // for vector

#include "aicn.h"                        // for PerPart
#include "xgboost/context.h"             // for Context
#include "xgboost/host_device_vector.h"  // for HostDeviceVector
#include "xgboost/tree_model.h"          // for RegTree

namespace xgboost::step {
/** @brief What the tree booster hands over. Both lists are by output group, then by tree. */
struct GrownTrees {
  std::vector<std::vector<std::unique_ptr<RegTree>>>* trees;
  /** @brief The leaf of each row, encoded by `tree::SamplePosition`. */
  std::vector<std::vector<HostDeviceVector<bst_node_t>>> const* positions;
  /** @brief The booster's cached margins, which `Round::After` brings up to date. */
  HostDeviceVector<float>* margins;
  /** @brief Whether those are the margins from before the round. */
  bool current;

  /** @brief Some updaters do not report them. */
  [[nodiscard]] bool HasPositions(std::size_t n_rows) const;
};

class Round {
 public:
  Round(Context const* ctx, GrownTrees const& grown, HostDeviceVector<float> const& before,
        std::size_t n_outputs);

  /** @brief The margins without these trees. */
  [[nodiscard]] HostDeviceVector<float> const& Before() const { return before_; }
  /** @brief The margins with these trees, exactly as a prediction would give them. */
  HostDeviceVector<float> const& After();
  /** @brief Write the sum of the trees for each row and output. */
  void Direction(HostDeviceVector<float>* out) const;

  [[nodiscard]] std::size_t NumGroups() const { return grown_.trees->size(); }
  [[nodiscard]] std::size_t TreesPerGroup() const { return grown_.trees->front().size(); }
  /** @brief Of the group's first tree. */
  [[nodiscard]] HostDeviceVector<bst_node_t> const& Positions(std::size_t group) const;
  /** @brief Numbers the nodes of all groups' first trees. `NumGroups()` gives their count. */
  [[nodiscard]] std::size_t FirstNode(std::size_t group) const { return first_node_[group]; }

  /** @brief In the order that `Transform` visits them. */
  [[nodiscard]] std::vector<float> LeafValues() const;
  /** @brief In magnitude; infinite if there is a NaN. */
  [[nodiscard]] float LargestLeaf() const;
  [[nodiscard]] bool HasSplit() const;

  /** @brief Replace each leaf value with `fn(node, value)`, numbering nodes as `FirstNode` does. */
  void Transform(std::function<float(std::size_t, float)> const& fn);
  /** @param factors One for the round, or one for each node. */
  void Scale(PerPart const& factors);

 private:
  void AddTrees(HostDeviceVector<float>* margins) const;
  /** @brief Call `fn(tree, node id, node number)` for each leaf. */
  template <typename Fn>
  void ForEachLeaf(Fn fn) const;

  Context const* ctx_;
  GrownTrees grown_;
  HostDeviceVector<float> const& before_;
  std::size_t n_outputs_;
  std::vector<std::size_t> first_node_{0};
  bool applied_{false};
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_ROUND_H_
