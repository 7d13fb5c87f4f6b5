/**
 * Copyright 2027, XGBoost Contributors
 * \file node_credibility.h
 * \brief Follows a `NodeRule` while `HistEvaluator` grows a tree.
 *
 * It does three things:
 *
 *   - It scales the penalties down to a node's own dispersion, where that is below the tree's. The
 *     small series of a panel would otherwise be judged by the noise of the large ones.
 *   - It offers a split of each categorical feature into two sets of levels, beside the evaluator's
 *     own splits. See credible_levels.h.
 *   - It gives the nodes below such a split the sums that can be believed, in place of the observed
 *     ones. Those were chosen for being extreme, and a leaf would learn their noise.
 */
#ifndef XGBOOST_TREE_HIST_NODE_CREDIBILITY_H_
#define XGBOOST_TREE_HIST_NODE_CREDIBILITY_H_

#include <memory>    // for shared_ptr
#include <optional>  // for optional
#include <utility>   // for pair
#include <vector>    // for vector

#include "../../common/hist_util.h"  // for HistogramCuts
#include "../constraints.h"          // for FeatureInteractionConstraintHost
#include "../param.h"                // for TrainParam
#include "../split_evaluator.h"      // for TreeEvaluator
#include "credible_levels.h"         // for CredibleLevels
#include "expand_entry.h"            // for CPUExpandEntry
#include "hist_cache.h"              // for BoundedHistCollection
#include "node_moments.h"            // for NodeMoments, NodeRows

namespace xgboost::tree {
/** @brief The parameters for a `Driver`, without the limits that each node applies for itself. */
[[nodiscard]] TrainParam ForDriver(TrainParam param);

/** @brief Without a rule in the parameters, each function does nothing. */
class NodeCredibility {
 public:
  /** @brief The arguments are the evaluator's own, and have to outlive this. */
  NodeCredibility(Context const* ctx, TrainParam const* param, TreeEvaluator const* evaluator,
                  FeatureInteractionConstraintHost const* interactions)
      : ctx_{ctx}, param_{param}, evaluator_{evaluator}, interactions_{interactions} {}

  // The updater calls these two on every worker, before it has the nodes evaluated.
  void MeasureRoot(GradientPairPrecise sum, NodeRows const& rows);
  void MeasureChildren(std::vector<CPUExpandEntry> const& parents, NodeRows const& rows);

  /** @brief The penalties with which to split a node. */
  [[nodiscard]] TrainParam const& Param(bst_node_t nidx) const {
    return nodes_.empty() ? *param_ : *nodes_[nidx].param;
  }
  /** @brief Score the unsplit nodes under those penalties. `gains` goes by node. */
  void ScoreNodes(std::vector<CPUExpandEntry> const& entries, std::vector<double>* gains) const;

  /** @brief The features that column sampling has left to each entry. */
  using Features = std::vector<std::shared_ptr<HostDeviceVector<bst_feature_t>>>;
  /** @brief Replace each entry's split by any better one on sets, and drop it if it is too weak. */
  void Review(BoundedHistCollection const& hist, common::HistogramCuts const& cuts,
              common::Span<FeatureType const> types, Features const& features,
              std::vector<CPUExpandEntry>* entries);
  /** @brief Overwrite the weights of a split's node, its left child and its right child. */
  void Weigh(CPUExpandEntry const& entry, bst_node_t first_child, common::Span<float> weights);

 private:
  /** @brief What a split on sets adds to the evaluator's record of it. */
  struct SetSplit {
    /** @brief How far the left child's credible sum of gradients is above its observed one. */
    double left_correction;
    float lambda;
  };
  struct Node {
    GradientPairPrecise sum;
    /** @brief The sum of gradients that is believed is the observed one plus this times H. */
    double correction{0.0};
    std::optional<float> weight;
    bst_node_t parent{RegTree::kInvalidNodeId};
    /** @brief The feature whose sets the parent was split on, and how far that moved G / H. */
    std::optional<std::pair<bst_feature_t, double>> move;
    bst_node_t first_child{RegTree::kInvalidNodeId};
    // The other fields are set only for a node that is evaluated.
    NodeMoments moments;
    /** @brief The dispersion that its penalties are in proportion to, over the tree's. */
    double scale{1.0};
    std::optional<TrainParam> param;
    std::optional<SetSplit> sets;
  };
  struct Proposal {
    decltype(CPUExpandEntry::split) split;
    SetSplit sets;
  };

  [[nodiscard]] std::vector<NodeMoments> Sum(std::vector<bst_node_t> const& nodes,
                                             NodeRows const& rows) const;
  void SetMoments(bst_node_t nidx, NodeMoments const& moments);
  /** @brief The best split of a feature into sets. Its gain is 0 unless it exceeds `to_beat`. */
  [[nodiscard]] Proposal Propose(bst_node_t nidx, bst_feature_t feature, common::ConstGHistRow bins,
                                 double to_beat, CredibleLevels* levels) const;
  /** @brief The same among some cuts of `levels`, with this `lambda`. */
  [[nodiscard]] Proposal BestCut(bst_node_t nidx, bst_feature_t feature,
                                 CredibleLevels const& levels,
                                 std::vector<CredibleLevels::Sums> const& cuts, float lambda,
                                 double to_beat) const;
  /** @brief How far the splits on a feature's sets have moved G / H, from the root to a node. */
  [[nodiscard]] double Moved(bst_node_t nidx, bst_feature_t feature) const;

  Context const* ctx_;
  TrainParam const* param_;
  TreeEvaluator const* evaluator_;
  FeatureInteractionConstraintHost const* interactions_;
  std::vector<Node> nodes_;
  /** @brief One for each thread. */
  std::vector<CredibleLevels> levels_;
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_NODE_CREDIBILITY_H_
