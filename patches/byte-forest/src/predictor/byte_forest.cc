/**
 * Copyright 2027, XGBoost Contributors
 * \file byte_forest.cc
 * \brief Trees as lists of moves.
 */
#include "byte_forest.h"

#include <algorithm>  // for all_of, copy_n, max, min
#include <bitset>     // for bitset
#include <limits>     // for numeric_limits

#include "../tree/tree_view.h"  // for ScalarTreeView
#include "chosen_categories.h"  // for ForEachCategory, StepsDown

namespace xgboost::predictor {
namespace {
// A leaf's number has to fit in a byte, so a tree with more than 256 leaves has only its top levels
// walked in vectors. An eighth level would cost more in moves than the step that it saves.
constexpr bst_node_t kMaxNodesInVectors = 2 * 256 - 1;
constexpr std::size_t kTopLevels = 7;
// All rows take as many steps as the longest path, so past this the general predictor is faster.
constexpr std::size_t kMaxSteps = 32;
// So many more moves for each step down a tree use up what bytes gain over a `SetWalker`.
constexpr double kMaxRunsPerStep = 30;
}  // namespace

Move Move::Of(std::size_t column, std::size_t low, std::size_t high, std::size_t from,
              std::size_t to) {
  auto repeat = [](std::size_t byte) { return static_cast<std::uint8_t>(byte) * 0x01010101u; };
  return {static_cast<std::uint32_t>(column * kTileRows), repeat(128 - low),
          repeat(high - low + 129), repeat(from), repeat(to)};
}

class ByteForest::Compiler {
 public:
  Compiler(Codebook const& codebook, bool any_missing, RegTree const& tree, Program* out)
      : codebook_{codebook},
        any_missing_{any_missing},
        tree_{&tree},
        in_steps_{tree.NumNodes() > kMaxNodesInVectors},
        out_{out} {}

  [[nodiscard]] bool Compile(bst_target_t output) {
    first_value_ = out_->values.size();
    first_step_ = out_->steps.size();
    auto first_move = out_->moves.size();
    this->EmitTop(RegTree::kRoot, 0);
    if (in_steps_) {
      out_->steps.resize(first_step_ + ends_of_top_.size());
      for (std::size_t i = 0; i < ends_of_top_.size(); ++i) {
        this->EmitSteps(ends_of_top_[i], i, 0);
      }
    }
    out_->trees.push_back(
        {output, first_move, out_->moves.size(), first_value_, first_step_, n_steps_});
    return ok_;
  }

 private:
  /** @brief The codes of one column from `low` to `high`, both included. */
  struct Range {
    std::size_t column, low, high;
  };

  /** @brief Fill `ranges_`, such that a row goes right if it has a code in any of them. */
  void FindRanges(bst_node_t nidx) {
    ranges_.clear();
    ok_ = ok_ && tree_.RightChild(nidx) == tree_.LeftChild(nidx) + 1;
    auto feature = tree_.SplitIndex(nidx);
    if (IsCategorical(tree_, nidx)) {
      ForEachCategory(tree_, nidx, [&](std::size_t category) {
        auto code = codebook_.OfCategory(feature, category);
        if (!code) {
          ok_ = false;
        } else if (!ranges_.empty() && ranges_.back().column == code->column &&
                   ranges_.back().high + 1 == code->value) {
          ++ranges_.back().high;
        } else {
          ranges_.push_back({code->column, code->value, code->value});
        }
      });
    } else if (auto code = codebook_.OfThreshold(feature, tree_.SplitCond(nidx))) {
      ranges_.push_back({code->column, code->value, kMaxCodes});
    } else {
      ok_ = false;
    }
    auto missing = codebook_.OfMissing(feature);
    if (any_missing_ && missing && !tree_.DefaultLeft(nidx)) {
      ranges_.push_back({missing->column, missing->value, missing->value});
    }
  }

  std::size_t AddValue(bst_node_t nidx) {
    out_->values.push_back(tree_.IsLeaf(nidx) ? tree_.LeafValue(nidx) : 0.0f);
    return out_->values.size() - 1 - first_value_;
  }

  [[nodiscard]] bool EndsTop(bst_node_t nidx, std::size_t depth) const {
    return tree_.IsLeaf(nidx) || (in_steps_ && depth == kTopLevels);
  }

  void EmitTop(bst_node_t nidx, std::size_t depth) {
    if (this->EndsTop(nidx, depth) || !ok_) {
      this->AddValue(nidx);
      ends_of_top_.push_back(nidx);
      return;
    }
    // The first leaf on the right is known only once the left side has been numbered.
    this->FindRanges(nidx);
    auto from = ends_of_top_.size();
    auto first_move = out_->moves.size();
    for (auto range : ranges_) {
      out_->moves.push_back(Move::Of(range.column, range.low, range.high, from, 0));
    }
    auto end_move = out_->moves.size();
    this->EmitTop(tree_.LeftChild(nidx), depth + 1);
    for (auto i = first_move; i < end_move; ++i) {
      out_->moves[i].to = Move::Of(0, 0, 0, 0, ends_of_top_.size()).to;
    }
    this->EmitTop(tree_.LeftChild(nidx) + 1, depth + 1);
  }

  std::uint16_t AddStep(bst_node_t nidx) {
    out_->steps.emplace_back();
    return static_cast<std::uint16_t>(this->AddValue(nidx));
  }

  /**
   * @brief Write the steps of a node and of all that is below it.
   *
   * `at` is the node's number among the tree's steps, and `taken` is how many steps a row takes to
   * reach it.
   */
  void EmitSteps(bst_node_t nidx, std::size_t at, std::size_t taken) {
    n_steps_ = std::max(n_steps_, taken);
    ok_ = ok_ && taken <= kMaxSteps;
    if (tree_.IsLeaf(nidx) || !ok_) {
      out_->steps[first_step_ + at] = {0, 0, 0, static_cast<std::uint16_t>(at)};
      return;
    }
    this->FindRanges(nidx);
    ok_ = ok_ && !ranges_.empty();
    // A split with several ranges takes one step for each. A code inside the range leads to a copy
    // of the right child, and any other to the next range, or after the last to the left child.
    auto child = tree_.LeftChild(nidx);
    auto first_right = out_->steps.size() + 1;
    for (auto const& range : ranges_) {
      auto next = this->AddStep(child);
      this->AddStep(child + 1);
      out_->steps[first_step_ + at] = {static_cast<std::uint32_t>(range.column * kTileRows),
                                       static_cast<std::uint8_t>(range.low),
                                       static_cast<std::uint8_t>(range.high - range.low + 1), next};
      at = next;
    }
    ok_ = ok_ && out_->values.size() - first_value_ <= std::numeric_limits<std::uint16_t>::max();
    taken += ranges_.size();
    this->EmitSteps(child, at, taken);
    if (ok_) {
      this->EmitSteps(child + 1, at + 1, taken);
      for (auto i = first_right; i < first_step_ + at; i += 2) {
        out_->steps[i] = out_->steps[first_step_ + at + 1];
      }
    }
  }

  Codebook const& codebook_;
  bool any_missing_;
  tree::ScalarTreeView tree_;
  bool in_steps_;
  Program* out_;

  bool ok_{true};
  std::size_t first_value_{0}, first_step_{0}, n_steps_{0};
  std::vector<bst_node_t> ends_of_top_;
  std::vector<Range> ranges_;
};

bool ByteForest::SuitsSets(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end) {
  double allowed = 0;
  for (auto i = begin; i < end; ++i) {
    allowed += kMaxRunsPerStep * StepsDown(*model.trees[i]);
  }
  for (auto i = begin; i < end && allowed >= 0; ++i) {
    auto const sets = model.trees[i]->GetCategoriesMatrix(DeviceOrd::CPU());
    for (std::size_t nidx = 0; nidx < sets.node_ptr.size() && allowed >= 0; ++nidx) {
      auto const& set = sets.node_ptr[nidx];
      if (set.size == 0) {
        continue;
      }
      // A run starts at a category whose predecessor, in the next higher bit, is not chosen.
      std::uint32_t last = 0;
      for (auto word : sets.categories.subspan(set.beg, set.size)) {
        allowed -= word == 0 ? 0 : std::bitset<32>{word & ~(word >> 1 | last << 31)}.count();
        last = word;
      }
      allowed += 1;  // The first run takes the one move that any split does.
    }
  }
  return allowed >= 0;
}

bool ByteForest::Compile(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                         Codebook const& codebook) {
  *this = {};
  for (auto i = begin; i < end; ++i) {
    auto const& tree = *model.trees[i];
    for (bool any_missing : {false, true}) {
      if (tree.IsMultiTarget() ||
          !Compiler{codebook, any_missing, tree, &programs_[any_missing]}.Compile(
              model.tree_info.ConstHostVector()[i])) {
        return false;
      }
    }
  }
  return true;
}

template <std::size_t kTrees>
void ByteForest::AddTrees(Program const& program, Tree const* trees, std::uint8_t const* tile,
                          std::size_t n_rows, float* sums, std::size_t stride) {
  auto walk = common::simd::Dispatch([](auto isa) { return &ByteForestSimd<isa>::Walk; });
  std::uint8_t top[kTrees][kTileRows];
  float const* values[kTrees];
  for (std::size_t k = 0; k < kTrees; ++k) {
    auto const* moves = program.moves.data();
    walk(moves + trees[k].first_move, moves + trees[k].end_move, tile, top[k]);
    values[k] = program.values.data() + trees[k].first_value;
  }
  if (std::all_of(trees, trees + kTrees, [](Tree const& tree) { return tree.n_steps == 0; })) {
    for (std::size_t i = 0; i < n_rows; ++i) {
      auto sum = sums[i * stride];
      for (std::size_t k = 0; k < kTrees; ++k) {
        sum += values[k][top[k][i]];
      }
      sums[i * stride] = sum;
    }
    return;
  }

  // Several rows go down together, in registers, so that their loads overlap.
  constexpr std::size_t kAbreast = 8;
  for (std::size_t k = 0; k < kTrees; ++k) {
    auto const* const steps = program.steps.data() + trees[k].first_step;
    float leaves[kTileRows];
    for (std::size_t row = 0; row < n_rows; row += kAbreast) {
      std::size_t at[kAbreast];
      std::copy_n(top[k] + row, kAbreast, at);
      auto const* const codes = tile + row;
      for (auto level = trees[k].n_steps; level != 0; --level) {
        for (std::size_t i = 0; i < kAbreast; ++i) {
          auto const& step = steps[at[i]];
          auto rank = static_cast<std::uint8_t>(codes[step.offset + i] - step.low);
          at[i] = step.next + std::size_t{rank < step.n_codes};
        }
      }
      for (std::size_t i = 0; i < kAbreast; ++i) {
        leaves[row + i] = values[k][at[i]];
      }
    }
    for (std::size_t i = 0; i < n_rows; ++i) {
      sums[i * stride] += leaves[i];
    }
  }
}

void ByteForest::Predict(std::uint8_t const* tiles, std::size_t tile_size, bool any_missing,
                         std::size_t first_row, std::size_t n_rows,
                         linalg::MatrixView<float> out) const {
  constexpr std::ptrdiff_t kTogether = 4;
  auto const& program = programs_[any_missing];
  for (auto const *tree = program.trees.data(), *end = tree + program.trees.size(); tree != end;) {
    auto together = end - tree >= kTogether &&
                    std::all_of(tree, tree + kTogether,
                                [&](Tree const& other) { return other.output == tree->output; });
    // The trees stay in the cache from one tile to the next.
    for (std::size_t row = 0; row < n_rows; row += kTileRows) {
      (together ? &AddTrees<kTogether>
                : &AddTrees<1>)(program, tree, tiles + row / kTileRows * tile_size,
                                std::min(kTileRows, n_rows - row),
                                &out(first_row + row, tree->output), out.Stride(0));
    }
    tree += together ? kTogether : 1;
  }
}
}  // namespace xgboost::predictor
