/**
 * Copyright 2027, XGBoost Contributors
 * \file set_walker.h
 * \brief Takes a tile of rows down a tree together, at a cost that does not grow with its sets.
 *
 * All rows take one step before any takes the next, and a step has no branch. So nothing is
 * mispredicted, and the rows' loads from the sets overlap. The sets are read where the model keeps
 * them, so there is nothing to compile, and even a first small batch gains.
 */
#ifndef XGBOOST_PREDICTOR_SET_WALKER_H_
#define XGBOOST_PREDICTOR_SET_WALKER_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for int32_t, uint32_t
#include <vector>   // for vector

#include "../gbm/gbtree_model.h"  // for GBTreeModel
#include "keybook.h"              // for Key, Keybook
#include "xgboost/linalg.h"       // for MatrixView

namespace xgboost::predictor {
class SetWalker {
 public:
  /** @brief Whether a tree has scalar leaves, and the keybook has a column for each split. */
  [[nodiscard]] static bool CanWalk(RegTree const& tree, Keybook const& keybook);
  /** @brief Take up such a tree in place of the last. It has to stay as it is while in use. */
  void Load(RegTree const& tree, Keybook const& keybook);
  /** @brief Add the leaves of a tile's first `n_rows` rows to sums that are `stride` apart. */
  void Add(Key const* tile, bool any_missing, std::size_t n_rows, float* sums,
           std::size_t stride) const;

 private:
  /**
   * @brief A key goes right if it is below `limit`, and the bit `key & mask` of `words` is set.
   *
   * A numerical split masks the whole key away, and has one word of ones. A leaf has the limit 0
   * and is its own left child, so a row that reaches it stays there.
   */
  struct Node {
    std::uint32_t const* words;
    Node const* left;
    /** @brief Where the tested column starts in the tile. */
    std::uint32_t offset;
    Key limit, mask;
    /** @brief A key above this goes right too, which only that of a missing value can be. */
    Key above;
  };
  template <bool kAnyMissing>
  void Walk(Key const* tile, std::size_t n_rows, Node const** at) const;

  std::vector<Node> nodes_;
  std::vector<float> values_;
};

/**
 * @brief Add the model's trees in [begin, end), unweighted, to `out`.
 *
 * @return False, with nothing done, if none of them splits on categories, or if the general
 *         predictor would be faster.
 */
[[nodiscard]] bool TryWalkSets(gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                               RowSource const& rows, std::int32_t n_threads,
                               linalg::MatrixView<float> out);
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_SET_WALKER_H_
