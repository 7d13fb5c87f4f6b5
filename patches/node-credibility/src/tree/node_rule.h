/**
 * Copyright 2027, XGBoost Contributors
 * \file node_rule.h
 * \brief Asks a tree updater to estimate, in each node, how far its rows can be believed.
 */
#ifndef XGBOOST_TREE_NODE_RULE_H_
#define XGBOOST_TREE_NODE_RULE_H_

#include <optional>  // for optional

#include "hist/node_moments.h"  // for NodeMoments

namespace xgboost::tree {
/**
 * @brief What `TrainParam::node_rule` points to.
 *
 * It is for trees with one value in each leaf. `hist` and `approx` follow it on the CPU. The other
 * updaters use the penalties of the whole tree in every node, and split as they otherwise would.
 */
struct NodeRule {
  /** @brief The variance of a row's gradient for each unit of curvature, over all rows. */
  double dispersion{0.0};
  /** @brief The moments of all rows on all workers, if they are known and no row is sampled out. */
  std::optional<NodeMoments> root;
  // Whether each penalty is a multiple of that dispersion, and so should follow a node's own.
  bool scales_lambda{false};
  bool scales_min_child_weight{false};
  bool scales_min_split_loss{false};
  /** @brief Whether a categorical feature may be split into two sets of credible levels. */
  bool splits_on_sets{false};
  /** @brief The c for which h + c g does not depend on the row's label, if one is known. */
  std::optional<double> label_share;
  /** @brief It multiplies the `lambda` that is estimated for the leaves under such a split. */
  double strength{1.0};
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_NODE_RULE_H_
