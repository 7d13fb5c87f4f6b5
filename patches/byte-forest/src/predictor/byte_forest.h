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
   * @brief Whether the trees' sets have few enough runs of consecutive categories.
   *
   * Each run takes a move, so with many a `SetWalker` is faster. It stops reading the sets as soon
   * as the answer is no.
   */
  [[nodiscard]] static bool SuitsSets(gbm::GBTreeModel const& model, bst_tree_t begin,
                                      bst_tree_t end);
  /**
   * @brief Compile the model's trees in [begin, end), ignoring any weights that dropout gave them.
   *
   * @return False if a tree has vector leaves, is too large or deep to be faster this way, or has a
   *         split that the codebook cannot express.
   */
  [[nodiscard]] bool Compile(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                             Codebook const& codebook);
  /**
   * @brief Add the trees' predictions to `n_rows` rows of `out`, from `first_row` on.
   *
   * The codes of those rows are in consecutive tiles, starting at `tiles`.
   */
  void Predict(std::uint8_t const* tiles, std::size_t tile_size, bool any_missing,
               std::size_t first_row, std::size_t n_rows, linalg::MatrixView<float> out) const;

 private:
  /**
   * @brief One test below the top of a tree: whether a code is in [low, low + n_codes).
   *
   * A leaf has an empty range and leads to itself, so a row that reaches it stays there.
   */
  struct Step {
    /** @brief Where the tested column starts in the tile. */
    std::uint32_t offset;
    std::uint8_t low;
    std::uint8_t n_codes;
    /** @brief A code outside the range leads to this step, and one inside it to `next + 1`. */
    std::uint16_t next;
  };
  struct Tree {
    bst_target_t output;
    std::size_t first_move, end_move;
    /**
     * @brief A node has the same number among the tree's values and among its steps.
     *
     * The nodes at which the top of the tree ends come first.
     */
    std::size_t first_value, first_step;
    /** @brief The most steps that any row takes below the top. */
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

  /** @brief The first is for tiles with no missing values, and so has fewer tests to make. */
  Program programs_[2];
};
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_BYTE_FOREST_H_
