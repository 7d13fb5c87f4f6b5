/**
 * Copyright 2027, XGBoost Contributors
 * \file row_shards.cc
 * \brief The rows of each node, by shard.
 */
#include "row_shards.h"

#include <algorithm>  // for copy_n, fill, min, upper_bound
#include <numeric>    // for iota

#include "../../common/categorical.h"      // for Decision
#include "../../common/column_matrix.h"    // for ColumnMatrix
#include "../../common/common.h"           // for DivRoundUp
#include "../../common/threading_utils.h"  // for ParallelFor
#include "../sample_position.h"            // for SamplePosition
#include "partition_simd.h"                // for PartitionSimd

namespace xgboost::tree {
void RowShards::Reset(Context const* ctx, GHistIndexMatrix const& page) {
  // Each thread gets the same number of shards, unless those would be too small to pay.
  constexpr std::size_t kMinShardSize = 1024;
  std::size_t n_rows = page.Size();
  std::size_t n_threads = ctx->Threads();
  auto wanted = common::DivRoundUp(n_rows, kMaxShardSize * n_threads) * n_threads;
  shard_size_ =
      std::max(common::DivRoundUp(n_rows, std::max<std::size_t>(wanted, 1)), kMinShardSize);
  n_shards_ = common::DivRoundUp(n_rows, shard_size_);
  n_threads_ = static_cast<std::int32_t>(std::min(n_threads, n_shards_));
  page_ = &page;

  rows_.resize(n_rows);
  segments_.resize(n_shards_);
  nodes_.assign(1, {});
  nodes_.front().has_rows = true;
  common::ParallelFor(n_shards_, n_threads_, [&](std::size_t shard) {
    auto size = static_cast<Row>(std::min(shard_size_, n_rows - this->FirstRow(shard)));
    auto* rows = rows_.data() + this->FirstRow(shard);
    std::iota(rows, rows + size, Row{0});
    segments_[shard] = {0, size};
  });
}

std::size_t RowShards::NumRows(bst_node_t nidx) const {
  std::size_t n_rows = 0;
  for (std::size_t shard = 0; shard < n_shards_; ++shard) {
    n_rows += this->Rows(nidx, shard).size();
  }
  return n_rows;
}

void RowShards::AddSplit(ScalarTreeView const& tree, bst_node_t nidx) {
  nodes_.resize(tree.Size());
  auto& node = nodes_[nidx];
  CHECK(node.has_rows);
  node.left = tree.LeftChild(nidx);
  node.feature = tree.SplitIndex(nidx);
  CHECK_EQ(node.left + 1, tree.RightChild(nidx));

  auto const* cuts = page_->cut.Values().data() + page_->cut.Ptrs()[node.feature];
  auto n_bins = page_->cut.FeatureBins(node.feature);
  node.sides.resize(n_bins + 1);
  if (tree.SplitType(nidx) == FeatureType::kCategorical) {
    auto chosen = tree.NodeCats(nidx);
    for (bst_bin_t bin = 0; bin < n_bins; ++bin) {
      node.sides[bin] = !common::Decision(chosen, cuts[bin]);
    }
  } else {
    auto n_left = std::upper_bound(cuts, cuts + n_bins, tree.SplitCond(nidx)) - cuts;
    std::fill(node.sides.begin() + n_left, node.sides.end(), 1);
  }
  node.sides.back() = !tree.DefaultLeft(nidx);
}

template <typename Fn>
void RowShards::WithDecision(Node const& node, std::size_t shard, Fn fn) const {
  auto const& columns = page_->Transpose();
  auto const* sides = node.sides.data();
  std::size_t const missing = node.sides.size() - 1;
  auto const first_row = this->FirstRow(shard);
  common::DispatchBinType(columns.GetTypeSize(), [&](auto type) {
    using Bin = decltype(type);
    if (columns.GetColumnType(node.feature) == common::kSparseColumn) {
      auto column = columns.SparseColumn<Bin>(node.feature, first_row);
      std::size_t const first_bin = page_->cut.Ptrs()[node.feature];
      return fn([&](std::size_t row) -> std::size_t {
        auto bin = column[first_row + row];
        return sides[bin < 0 ? missing : bin - first_bin];
      });
    }
    auto column = columns.DenseColumn<Bin, true>(node.feature);
    auto const* bins = column.LocalBins() + first_row;
    if (!columns.AnyMissing()) {
      return fn([=](std::size_t row) -> std::size_t { return sides[bins[row]]; });
    }
    // A missing value is stored as bin 0, so its side is flipped if it differs from that bin's.
    std::size_t const flip = sides[0] ^ sides[missing];
    fn([&](std::size_t row) -> std::size_t {
      return sides[bins[row]] ^ (flip & column.IsMissing(first_row + row));
    });
  });
}

void RowShards::Partition(common::Span<bst_node_t const> nodes) {
  for (auto nidx : nodes) {
    auto& node = nodes_[nidx];
    nodes_[node.left].slot = node.slot;
    nodes_[node.left + 1].slot = segments_.size() / n_shards_;
    nodes_[node.left].has_rows = nodes_[node.left + 1].has_rows = true;
    node.has_rows = false;
    segments_.resize(segments_.size() + n_shards_);
  }
  auto split = common::simd::Dispatch([](auto isa) { return &PartitionSimd<isa>::Split; });
  common::ParallelFor(n_shards_, n_threads_, [&](std::size_t shard) {
    Row right[kMaxShardSize];
    std::uint8_t sides[kMaxShardSize / kRowsInGroup + 1];
    for (auto nidx : nodes) {
      auto const& node = nodes_[nidx];
      auto& segment = segments_[node.slot * n_shards_ + shard];
      auto* const rows = rows_.data() + this->FirstRow(shard) + segment.begin;
      std::size_t const size = segment.size;
      // All sides are decided before any row moves. Otherwise each look-up would wait for a store
      // whose address depends on the look-up before it.
      this->WithDecision(node, shard, [&](auto goes_right) {
        auto decide = [&](std::size_t first, std::size_t n_rows) {
          std::size_t bits = 0;
          for (std::size_t i = 0; i < n_rows; ++i) {
            bits += goes_right(rows[first + i]) << i;
          }
          sides[first / kRowsInGroup] = static_cast<std::uint8_t>(bits);
        };
        std::size_t first = 0;
        for (; first + kRowsInGroup <= size; first += kRowsInGroup) {
          decide(first, kRowsInGroup);
        }
        decide(first, size - first);
      });
      auto n_right = split(rows, size, sides, right);
      std::copy_n(right, n_right, rows + size - n_right);
      segment.size = static_cast<Row>(size - n_right);
      segments_[nodes_[node.left + 1].slot * n_shards_ + shard] = {
          static_cast<Row>(segment.begin + segment.size), static_cast<Row>(n_right)};
    }
  });
}

void RowShards::WritePositions(common::Span<GradientPair const> gpair,
                               common::Span<bst_node_t> out) const {
  CHECK_EQ(out.size(), rows_.size());
  common::ParallelFor(n_shards_, n_threads_, [&](std::size_t shard) {
    auto* const positions = out.data() + this->FirstRow(shard);
    for (bst_node_t nidx = 0, n_nodes = nodes_.size(); nidx < n_nodes; ++nidx) {
      auto const& node = nodes_[nidx];
      if (!node.has_rows) {
        continue;
      }
      auto rows = this->Rows(nidx, shard);
      auto write = [begin = rows.data(), end = rows.data() + rows.size(), positions](auto leaf) {
        for (auto const* row = begin; row != end; ++row) {
          positions[*row] = leaf(*row);
        }
      };
      if (node.left == RegTree::kInvalidNodeId) {
        write([nidx](Row) { return nidx; });
      } else {
        this->WithDecision(node, shard, [&, left = node.left](auto goes_right) {
          write([&, left](Row row) { return left + static_cast<bst_node_t>(goes_right(row)); });
        });
      }
    }
    auto const* const pairs = gpair.data() + this->FirstRow(shard);
    auto size = std::min(shard_size_, rows_.size() - this->FirstRow(shard));
    for (std::size_t i = 0; i < size; ++i) {
      positions[i] = SamplePosition::Encode(positions[i], pairs[i].GetHess() != 0.0f);
    }
  });
}
}  // namespace xgboost::tree
