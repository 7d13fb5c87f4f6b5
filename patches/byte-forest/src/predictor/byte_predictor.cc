/**
 * Copyright 2027, XGBoost Contributors
 * \file byte_predictor.cc
 * \brief Predicts a batch through a byte forest, where that pays.
 */
#include "byte_predictor.h"

#include <algorithm>  // for clamp, max, min, sort, unique
#include <bitset>     // for bitset
#include <cmath>      // for isnan
#include <memory>     // for make_shared, shared_ptr
#include <mutex>      // for lock_guard
#include <new>        // for bad_alloc
#include <optional>   // for optional
#include <utility>    // for exchange, move, pair
#include <vector>     // for vector

#include "../common/threading_utils.h"  // for ParallelForBlock
#include "byte_forest.h"                // for ByteForest
#include "chosen_categories.h"          // for AnyCategorical, ForEachCategory, StepsDown
#include "set_walker.h"                 // for TryWalkSets

namespace xgboost::predictor {
struct CompiledTrees {
  using Range = std::pair<bst_tree_t, bst_tree_t>;

  Range range;
  /** @brief It is empty if the trees are left to another predictor. */
  std::optional<Codebook> codebook;
  ByteForest forest;

  /**
   * @brief Another range of trees that callers are asking for, and how many more rows they have to
   *        predict with it before compiling it would have paid off.
   */
  mutable Range wanted{};
  mutable double rows_to_go{0};
  mutable bool counted_categories{false};
};

namespace {
// A tile costs the same however few rows it holds, so a smaller batch would not gain.
constexpr std::size_t kMinRows = 128;
// These are the costs of compiling a node, a word of a set and a category in it. Their unit is the
// time that the forest saves when one row takes one step down a tree.
constexpr double kStepsPerNode = 120;
constexpr double kStepsPerWord = 2;
constexpr double kStepsPerCategory = 10;
// Trees with categorical splits would otherwise go to a `SetWalker`, against which a step saves
// less.
constexpr double kSavedAgainstWalker = 0.25;

/** @brief A codebook of just the splits that these trees make, if encoding with it pays. */
std::optional<Codebook> CodebookFor(gbm::GBTreeModel const& model, bst_tree_t begin,
                                    bst_tree_t end) {
  std::vector<Codebook::Feature> features(model.learner_model_state->num_feature);
  double walk = 0;
  for (auto i = begin; i < end; ++i) {
    if (model.trees[i]->IsMultiTarget()) {
      return std::nullopt;
    }
    auto tree = model.trees[i]->HostScView();
    walk += StepsDown(*model.trees[i]);
    for (bst_node_t nidx = 0; nidx < tree.Size(); ++nidx) {
      if (tree.IsLeaf(nidx) || tree.IsDeleted(nidx)) {
        continue;
      }
      auto& feature = features.at(tree.SplitIndex(nidx));
      feature.may_be_missing |= !tree.DefaultLeft(nidx);
      if (IsCategorical(tree, nidx)) {
        ForEachCategory(tree, nidx, [&](std::size_t category) {
          feature.n_categories = std::max(feature.n_categories, category + 1);
        });
      } else if (!std::isnan(tree.SplitCond(nidx))) {
        feature.thresholds.push_back(tree.SplitCond(nidx));
      }
    }
  }
  std::size_t n_columns = 0;
  for (auto& feature : features) {
    auto& thresholds = feature.thresholds;
    std::sort(thresholds.begin(), thresholds.end());
    thresholds.erase(std::unique(thresholds.begin(), thresholds.end()), thresholds.end());
    n_columns += Codebook::NumColumns(feature);
  }
  // Encoding one column of a row costs about as much as one step down a tree.
  return n_columns <= walk ? std::optional{Codebook{std::move(features)}} : std::nullopt;
}

/** @brief How many rows one thread has to predict in bytes, to save the trees' total `cost`. */
template <typename Cost>
double RowsToRepay(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end, Cost cost) {
  double spent = 0, saved = 0;
  for (auto i = begin; i < end; ++i) {
    spent += cost(*model.trees[i]);
    saved += StepsDown(*model.trees[i]);
  }
  return spent / saved / (AnyCategorical(model, begin, end) ? kSavedAgainstWalker : 1);
}

double CostOfNodes(RegTree const& tree) {
  return kStepsPerNode * tree.NumNodes() +
         kStepsPerWord * tree.GetSplitCategories(DeviceOrd::CPU()).size();
}

double CostOfCategories(RegTree const& tree) {
  std::size_t n_chosen = 0;
  for (auto word : tree.GetSplitCategories(DeviceOrd::CPU())) {
    n_chosen += word == 0 ? 0 : std::bitset<32>{word}.count();
  }
  return kStepsPerCategory * n_chosen;
}

CompiledTrees Refused(bst_tree_t begin, bst_tree_t end) { return {{begin, end}, std::nullopt, {}}; }

CompiledTrees Compile(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end) {
  try {
    CompiledTrees trees{{begin, end}, CodebookFor(model, begin, end), {}};
    if (trees.codebook && trees.forest.Compile(model, begin, end, *trees.codebook)) {
      return trees;
    }
  } catch (std::bad_alloc const&) {
    // The general predictor needs no copy of the trees, so it can still succeed.
  }
  return Refused(begin, end);
}

/**
 * @brief The compiled trees of this range.
 *
 * It is null until the rows of this batch, and of the batches just before it on the same range,
 * would have repaid the cost of compiling.
 */
std::shared_ptr<CompiledTrees const> Compiled(gbm::GBTreeModel const& model, bst_tree_t begin,
                                              bst_tree_t end, double rows_per_thread) {
  CompiledTrees::Range const range{begin, end};
  std::lock_guard guard{model.Mutex()};
  if (!model.compiled) {
    model.compiled = std::make_shared<CompiledTrees const>();
  }
  auto const& last = *model.compiled;
  if (last.range == range) {
    last.wanted = {};
    return model.compiled;
  }
  if (std::exchange(last.wanted, range) != range) {
    last.rows_to_go = RowsToRepay(model, begin, end, CostOfNodes);
    last.counted_categories = false;
  }
  last.rows_to_go -= rows_per_thread;
  // Counting the categories takes as long as a small batch, so it waits until it matters.
  if (last.rows_to_go <= 0 && !std::exchange(last.counted_categories, true)) {
    if (!ByteForest::SuitsSets(model, begin, end)) {
      return model.compiled = std::make_shared<CompiledTrees const>(Refused(begin, end));
    }
    last.rows_to_go += RowsToRepay(model, begin, end, CostOfCategories);
  }
  if (last.rows_to_go > 0) {
    return nullptr;
  }
  model.compiled.reset();  // The old forest is freed before the new one is made.
  return model.compiled = std::make_shared<CompiledTrees const>(Compile(model, begin, end));
}
}  // namespace

bool TryPredictInBytes(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                       RowSource const& rows, std::int32_t n_threads,
                       linalg::MatrixView<float> out) {
  if (rows.size < kMinRows || end - begin < 2 ||
      common::simd::Selected() == common::simd::Isa::kScalar) {
    return false;
  }
  auto trees = Compiled(model, begin, end, static_cast<double>(rows.size) / n_threads);
  if (!trees || !trees->codebook) {
    return false;
  }
  // A thread takes as many tiles at once as its cache holds beside the trees.
  constexpr std::size_t kMaxBytes = 64 << 10;
  auto tile_size = trees->codebook->TileSize();
  auto n_tiles = common::DivRoundUp(rows.size, kTileRows);
  auto n_at_once =
      std::clamp<std::size_t>(kMaxBytes / (tile_size + kTileRows * sizeof(float)), 1, 16);
  common::ParallelForBlock(n_tiles, n_threads, [&](common::Range1d own) {
    std::vector<float> scratch;
    std::vector<std::uint8_t> tiles(std::min(n_at_once, own.Size()) * tile_size);
    for (auto first = own.begin(); first < own.end(); first += n_at_once) {
      auto begin = first * kTileRows;
      auto end = std::min(std::min(first + n_at_once, own.end()) * kTileRows, rows.size);
      bool any_missing = false;
      for (auto row = begin; row < end; row += kTileRows) {
        auto* tile = tiles.data() + (row - begin) / kTileRows * tile_size;
        any_missing |= trees->codebook->Encode(rows, row, end, &scratch, tile);
      }
      trees->forest.Predict(tiles.data(), tile_size, any_missing, rows.first_row + begin,
                            end - begin, out);
    }
  });
  return true;
}

bool TryPredictInTiles(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                       RowSource const& rows, std::int32_t n_threads,
                       linalg::MatrixView<float> out) {
  return TryPredictInBytes(model, begin, end, rows, n_threads, out) ||
         TryWalkSets(model, begin, end, rows, n_threads, out);
}
}  // namespace xgboost::predictor
