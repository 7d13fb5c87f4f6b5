/**
 * Copyright 2027, XGBoost Contributors
 * \file row_shards.h
 * \brief The rows of each node, kept apart for shards of the data that fit in a core's cache.
 *
 * Within a shard a row is 16 bits, and a split reorders its node's rows in place. No thread waits
 * for another, and nothing is merged. A split is carried out only when it is needed: for a
 * histogram, or at the end, when the last level can write each row's leaf without making any list.
 */
#ifndef XGBOOST_TREE_HIST_ROW_SHARDS_H_
#define XGBOOST_TREE_HIST_ROW_SHARDS_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint8_t, uint16_t
#include <vector>   // for vector

#include "../../data/gradient_index.h"  // for GHistIndexMatrix
#include "../tree_view.h"               // for ScalarTreeView
#include "node_moments.h"               // for NodeRows
#include "xgboost/base.h"               // for bst_node_t, GradientPair
#include "xgboost/context.h"            // for Context
#include "xgboost/span.h"               // for Span

namespace xgboost::tree {
class RowShards {
 public:
  /** @brief The number of a row, counted from the start of its shard. */
  using Row = std::uint16_t;
  static constexpr std::size_t kMaxShardSize = 16384;

  /** @brief Put all rows of a matrix's only page in the root. */
  void Reset(Context const* ctx, GHistIndexMatrix const& page);
  /** @brief Note that `nidx` has been split. Its parent's split has to be carried out by now. */
  void AddSplit(ScalarTreeView const& tree, bst_node_t nidx);
  /** @brief Carry out the pending splits of these nodes. */
  void Partition(common::Span<bst_node_t const> nodes);
  /** @brief Write the leaf of each row, encoded by `SamplePosition`. */
  void WritePositions(common::Span<GradientPair const> gpair, common::Span<bst_node_t> out) const;

  [[nodiscard]] GHistIndexMatrix const& Page() const { return *page_; }
  [[nodiscard]] std::size_t NumShards() const { return n_shards_; }
  [[nodiscard]] std::size_t FirstRow(std::size_t shard) const { return shard * shard_size_; }
  /** @brief The node's rows within one shard, in ascending order. */
  [[nodiscard]] common::Span<Row const> Rows(bst_node_t nidx, std::size_t shard) const {
    auto segment = segments_[nodes_[nidx].slot * n_shards_ + shard];
    return {rows_.data() + this->FirstRow(shard) + segment.begin, segment.size};
  }
  [[nodiscard]] std::size_t NumRows(bst_node_t nidx) const;
  /** @brief The rows of every node, with a block for each shard. */
  [[nodiscard]] NodeRows ForMoments(common::Span<GradientPair const> gpair) const {
    return {n_shards_, [this, gpair](bst_node_t nidx, std::size_t shard) {
              return NodeMoments::Of(this->Rows(nidx, shard), gpair.data() + this->FirstRow(shard));
            }};
  }

 private:
  struct Segment {
    Row begin;
    Row size;
  };
  struct Node {
    /** @brief Its segments start at `slot * n_shards_`. A left child takes over its parent's. */
    std::size_t slot{0};
    bool has_rows{false};
    // The other fields describe the node's split, from the time that `AddSplit` notes it.
    bst_node_t left{RegTree::kInvalidNodeId};
    bst_feature_t feature{0};
    /** @brief Whether each bin of the feature goes right. The last entry is for missing values. */
    std::vector<std::uint8_t> sides;
  };

  /**
   * @brief Call `fn(goes_right)`, where `goes_right(row)` tells the side of a row of the shard.
   *
   * `fn` has to ask about rows in ascending order, since a sparse column is read only forward.
   */
  template <typename Fn>
  void WithDecision(Node const& node, std::size_t shard, Fn fn) const;

  GHistIndexMatrix const* page_{nullptr};
  std::int32_t n_threads_{1};
  std::size_t n_shards_{0};
  std::size_t shard_size_{0};
  std::vector<Row> rows_;
  std::vector<Segment> segments_;
  std::vector<Node> nodes_;
};
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_ROW_SHARDS_H_
