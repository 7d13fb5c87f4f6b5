/**
 * Copyright 2027, XGBoost Contributors
 * \file shard_histograms.h
 * \brief Builds the histograms of nodes whose rows are in `RowShards`.
 */
#ifndef XGBOOST_TREE_HIST_SHARD_HISTOGRAMS_H_
#define XGBOOST_TREE_HIST_SHARD_HISTOGRAMS_H_

#include <vector>  // for vector

#include "expand_entry.h"     // for CPUExpandEntry
#include "feature_bundles.h"  // for FeatureBundles
#include "hist_cache.h"       // for BoundedHistCollection
#include "row_shards.h"       // for RowShards

namespace xgboost::tree {
class ShardHistograms {
 public:
  explicit ShardHistograms(Context const* ctx) : ctx_{ctx} {}

  /** @brief Build the root's histogram in `out`, which has to be empty and sized for the page. */
  void BuildRoot(RowShards const& shards, common::Span<GradientPair const> gpair,
                 BoundedHistCollection* out);
  /**
   * @brief Split each parent's rows, and build the histogram of one child.
   *
   * Subtracting that from the parent's histogram, in place, gives the other child's.
   */
  void BuildChildren(RowShards* shards, ScalarTreeView const& tree,
                     std::vector<CPUExpandEntry> const& parents,
                     common::Span<GradientPair const> gpair, BoundedHistCollection* out);

 private:
  struct Job {
    bst_node_t nidx;
    common::GHistRow histogram;
    /** @brief Unless it is empty, the node's histogram is subtracted from this one. */
    common::GHistRow sibling;
  };
  class Accumulator;

  void Build(RowShards const& shards, common::Span<GradientPair const> gpair,
             std::vector<Job> const& jobs);
  /** @brief Each thread adds some shards to histograms of its own. This suits many rows. */
  void ByShards(Accumulator const& add, std::vector<Job> const& jobs, std::size_t n_threads);
  /**
   * @brief Each thread takes some features, or some nodes if the rows are sparse.
   *
   * This needs no merging of histograms, so it suits few rows or many bins.
   */
  void ByNodes(Accumulator const& add, std::vector<Job> const& jobs, std::size_t n_threads);

  Context const* ctx_;
  std::size_t n_threads_{1};
  FeatureBundles bundles_;
  std::vector<GradientPairPrecise> scratch_;
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_SHARD_HISTOGRAMS_H_
