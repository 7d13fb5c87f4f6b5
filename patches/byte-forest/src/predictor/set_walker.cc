/**
 * Copyright 2027, XGBoost Contributors
 * \file set_walker.cc
 * \brief Takes a tile of rows down a tree together.
 */
#include "set_walker.h"

#include <algorithm>  // for min
#include <cmath>      // for isnan
#include <limits>     // for numeric_limits
#include <optional>   // for optional

#include "../common/simd.h"             // for Selected
#include "../common/threading_utils.h"  // for ParallelForBlock
#include "chosen_categories.h"          // for AnyCategorical, IsCategorical, StepsDown

namespace xgboost::predictor {
namespace {
constexpr std::uint32_t kOnes = std::numeric_limits<std::uint32_t>::max();
constexpr Key kWordBits = common::KCatBitField::kValueSize;

/** @brief Whether `fn` accepts each split, and the tree has the shape that a walk relies on. */
template <typename Fn>
bool AllSplits(RegTree const& tree, Fn fn) {
  if (tree.IsMultiTarget()) {
    return false;
  }
  auto view = tree.HostScView();
  for (bst_node_t nidx = 0; nidx < view.Size(); ++nidx) {
    if (!view.IsLeaf(nidx) && !view.IsDeleted(nidx) &&
        !(view.RightChild(nidx) == view.LeftChild(nidx) + 1 &&
          fn(view.SplitIndex(nidx), IsCategorical(view, nidx)))) {
      return false;
    }
  }
  return true;
}
}  // namespace

bool SetWalker::CanWalk(RegTree const& tree, Keybook const& keybook) {
  return AllSplits(tree, [&](auto feature, bool kind) { return keybook.Has(feature, kind); });
}

void SetWalker::Load(RegTree const& tree, Keybook const& keybook) {
  auto const view = tree.HostScView();
  nodes_.resize(view.Size());
  values_.resize(view.Size());
  for (bst_node_t nidx = 0; nidx < view.Size(); ++nidx) {
    auto& node = nodes_[nidx];
    node = {&kOnes, &node, 0, 0, 0, kMissingKey};
    if (view.IsLeaf(nidx) || view.IsDeleted(nidx)) {
      values_[nidx] = view.LeafValue(nidx);
      continue;
    }
    auto categorical = IsCategorical(view, nidx);
    node.left = &nodes_[view.LeftChild(nidx)];
    node.offset = keybook.Offset(view.SplitIndex(nidx), categorical);
    node.above -= !view.DefaultLeft(nidx);
    if (!categorical) {
      // No number is less than NaN, so with that threshold they all go right.
      auto threshold = view.SplitCond(nidx);
      node.limit = std::isnan(threshold) ? kMissingKey : KeyOfNumber(threshold) + 1;
    } else if (auto words = view.NodeCats(nidx); !words.empty()) {
      node.words = words.data();
      node.limit = std::min<std::size_t>(words.size() * kWordBits, common::OutOfRangeCat());
      node.mask = kOnes;
    }
  }
}

template <bool kAnyMissing>
void SetWalker::Walk(Key const* tile, std::size_t n_rows, Node const** at) const {
  auto step = [tile](Node const& node, std::size_t row) {
    auto key = tile[node.offset + row];
    // A key that is out of range reads the first word, and then ignores it.
    Key in_range = 0 - Key{key < node.limit};
    auto word = node.words[(key & node.mask & in_range) / kWordBits] & in_range;
    std::size_t right = (word << key % kWordBits) >> (kWordBits - 1);
    return node.left + (kAnyMissing ? right + (key > node.above) : right);
  };
  auto const root = nodes_.front();
  for (std::size_t row = 0; row < n_rows; ++row) {
    at[row] = step(root, row);
  }
  // Every row takes as many steps as a balanced tree of this size has levels.
  for (auto n_below = nodes_.size() / 4; n_below != 0; n_below /= 2) {
    for (std::size_t row = 0; row < n_rows; ++row) {
      at[row] = step(*at[row], row);
    }
  }
  // After that only the rows that have not reached a leaf go on, so one long path costs little.
  std::uint16_t going[kTileRows];
  std::size_t n_going = 0;
  for (std::size_t row = 0; row < n_rows; ++row) {
    going[n_going] = static_cast<std::uint16_t>(row);
    n_going += at[row]->left != at[row];
  }
  while (n_going != 0) {
    for (std::size_t i = 0; i < n_going; ++i) {
      at[going[i]] = step(*at[going[i]], going[i]);
    }
    std::size_t n_kept = 0;
    for (std::size_t i = 0; i < n_going; ++i) {
      auto row = going[n_kept] = going[i];
      n_kept += at[row]->left != at[row];
    }
    n_going = n_kept;
  }
}

void SetWalker::Add(Key const* tile, bool any_missing, std::size_t n_rows, float* sums,
                    std::size_t stride) const {
  Node const* at[kTileRows];
  any_missing ? this->Walk<true>(tile, n_rows, at) : this->Walk<false>(tile, n_rows, at);
  for (std::size_t row = 0; row < n_rows; ++row) {
    sums[row * stride] += values_[at[row] - nodes_.data()];
  }
}

namespace {
// A batch with fewer rows could not repay even a look at the trees.
constexpr std::size_t kMinRows = 16;
// Threads share out the rows in units of this many, as they do in the general predictor.
constexpr std::size_t kShareRows = 64;
// A thread takes this many bytes of keys through one tree before it turns to the next. Large sets
// do not fit in the cache together, so they are fetched from memory once for each such block.
constexpr std::size_t kBlockBytes = 1 << 20;

/** @brief A keybook of just the columns that these trees split on, if walking them pays. */
std::optional<Keybook> KeybookFor(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                                  std::size_t rows_per_thread) {
  double n_steps = 0, n_nodes = 0;
  for (auto i = begin; i < end; ++i) {
    n_steps += StepsDown(*model.trees[i]);
    n_nodes += model.trees[i]->NumNodes();
  }
  // Loading a node takes about as long as one step of one row saves.
  if (n_steps * rows_per_thread < n_nodes) {
    return std::nullopt;
  }
  Keybook keybook{model.learner_model_state->num_feature};
  auto add = [&](bst_feature_t feature, bool categorical) {
    keybook.Add(feature, categorical);
    return true;
  };
  for (auto i = begin; i < end; ++i) {
    if (!AllSplits(*model.trees[i], add)) {
      return std::nullopt;
    }
  }
  // So does encoding a column of one row. A leaf reads the first column, which has to exist.
  if (keybook.NumColumns() == 0 || keybook.NumColumns() > n_steps) {
    return std::nullopt;
  }
  return keybook;
}
}  // namespace

bool TryWalkSets(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                 RowSource const& rows, std::int32_t n_threads, linalg::MatrixView<float> out) {
  if (rows.size < kMinRows || common::simd::Selected() == common::simd::Isa::kScalar ||
      !AnyCategorical(model, begin, end)) {
    return false;
  }
  auto n_shares = common::DivRoundUp(rows.size, kShareRows);
  n_threads = std::min<std::size_t>(n_threads, n_shares);
  auto const keybook = KeybookFor(model, begin, end, rows.size / n_threads);
  if (!keybook) {
    return false;
  }
  auto const& outputs = model.tree_info.ConstHostVector();
  auto const tile_size = keybook->TileSize();
  auto const block_rows = common::DivRoundUp(kBlockBytes, tile_size * sizeof(Key)) * kTileRows;
  common::ParallelForBlock(n_shares, n_threads, [&](common::Range1d own) {
    auto const own_end = std::min(own.end() * kShareRows, rows.size);
    std::vector<float> scratch;
    std::vector<Key> tiles;
    std::vector<bool> any_missing;
    SetWalker walker;
    for (auto first = own.begin() * kShareRows; first < own_end; first += block_rows) {
      auto const n_tiles = common::DivRoundUp(std::min(block_rows, own_end - first), kTileRows);
      tiles.resize(n_tiles * tile_size);
      any_missing.resize(n_tiles);
      for (std::size_t k = 0; k < n_tiles; ++k) {
        any_missing[k] =
            keybook->Encode(rows, first + k * kTileRows, own_end, &scratch, &tiles[k * tile_size]);
      }
      for (auto i = begin; i < end; ++i) {
        walker.Load(*model.trees[i], *keybook);
        for (std::size_t k = 0, row = first; k < n_tiles; ++k, row += kTileRows) {
          walker.Add(&tiles[k * tile_size], any_missing[k], std::min(kTileRows, own_end - row),
                     &out(rows.first_row + row, outputs[i]), out.Stride(0));
        }
      }
    }
  });
  return true;
}
}  // namespace xgboost::predictor
