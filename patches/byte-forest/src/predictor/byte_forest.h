/**
 * Copyright 2027, XGBoost Contributors
 * \file byte_forest.h
 * \brief Trees as lists of moves, which a tile of encoded rows goes through in vectors.
 *
 * Every row meets every split, so the work follows the nodes and not the depth. But a vector holds
 * 16 to 64 rows, and nothing is gathered or mispredicted. Only the top of a large tree is walked
 * that way; below it each row follows its own path. Leaves are added in the order of the trees, so
 * the result is that of the general predictor, bit for bit.
 */
#ifndef XGBOOST_PREDICTOR_BYTE_FOREST_H_
#define XGBOOST_PREDICTOR_BYTE_FOREST_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for uint8_t, uint16_t, uint32_t
#include <vector>   // for vector

#include "../gbm/gbtree_model.h"  // for GBTreeModel
#include "codebook.h"             // for Codebook
#include "xgboost/linalg.h"       // for MatrixView

namespace xgboost::predictor {
class ByteForest {
 public:
  /**
   * @brief Take the model's trees in [begin, end), unweighted.
   *
   * @return False if one is a vector tree, is too large or deep to gain, or needs another codebook.
   */
  [[nodiscard]] bool Compile(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                             Codebook const& codebook);
  /** @brief Add the trees to `n_rows` of `out`, from `first_row` on, which fill adjacent tiles. */
  void Predict(std::uint8_t const* tiles, std::size_t tile_size, bool any_missing,
               std::size_t first_row, std::size_t n_rows, linalg::MatrixView<float> out) const;

 private:
  /** @brief One test below the top of a tree. A leaf tests for no code, and leads to itself. */
  struct Step {
    /** @brief Of the column, in the tile. */
    std::uint32_t offset;
    std::uint8_t low;
    std::uint8_t n_codes;
    /** @brief Where a code outside the range leads. One in it leads to the step after. */
    std::uint16_t next;
  };
  struct Tree {
    bst_target_t output;
    std::size_t first_move, end_move;
    /** @brief The tree's values and steps share their numbers, those of the top's leaves first. */
    std::size_t first_value, first_step;
    /** @brief The most that a row takes below the top. */
    std::size_t n_steps;
  };
  struct Program {
    std::vector<Tree> trees;
    std::vector<Move> moves;
    std::vector<Step> steps;
    std::vector<float> values;
  };
  class Compiler;

  /** @brief Add `kTrees` trees of one output to the rows of a tile, in one pass over them. */
  template <std::size_t kTrees>
  static void AddTrees(Program const& program, Tree const* trees, std::uint8_t const* tile,
                       std::size_t n_rows, float* sums, std::size_t stride);

  /** @brief For tiles without missing values, and with them. */
  Program programs_[2];
};
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_BYTE_FOREST_H_
