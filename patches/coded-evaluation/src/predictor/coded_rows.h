/**
 * Copyright 2027, XGBoost Contributors
 * \file coded_rows.h
 * \brief An evaluation set, encoded once so that each new tree is a few vector passes over bytes.
 *
 * Trees grown by `hist` split only at the cuts of the training data. Those therefore make a
 * codebook for trees that do not exist yet. Trees with large sets of categories are walked over
 * keys, which are encoded once too.
 */
#ifndef XGBOOST_PREDICTOR_CODED_ROWS_H_
#define XGBOOST_PREDICTOR_CODED_ROWS_H_

#include <cstdint>     // for uint8_t
#include <functional>  // for function
#include <optional>    // for optional
#include <vector>      // for vector

#include "../gbm/gbtree_model.h"  // for GBTreeModel
#include "codebook.h"             // for Codebook, RowSource
#include "keybook.h"              // for Key, Keybook
#include "xgboost/data.h"         // for DMatrix

namespace xgboost::predictor {
/** @brief Call `fn` with each page, its categories coded as the model's. */
void ForEachRowSource(Context const* ctx, DMatrix* matrix, gbm::GBTreeModel const& model,
                      std::function<void(RowSource const&)> const& fn);

class CodedRows {
 public:
  /**
   * @brief Add the trees in [begin, end) to `out`. It encodes `matrix` at the first need.
   *
   * @param train The matrix on which `hist` has just grown those trees.
   * @return False, with nothing added, if they are left to the general predictor.
   */
  [[nodiscard]] bool TryPredict(Context const* ctx, DMatrix* train, DMatrix* matrix,
                                gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                                HostDeviceVector<float>* out);

 private:
  /** @brief All rows, as one kind of book encodes them. */
  template <typename Book, typename Code>
  struct Tiles {
    bool tried{false};
    /** @brief It is empty if the rows are not encoded. */
    std::optional<Book> book;
    std::vector<Code> codes;
    /** @brief Whether each tile has any missing value. */
    std::vector<std::uint8_t> any_missing;

    void Encode(Context const* ctx, DMatrix* matrix, gbm::GBTreeModel const& model,
                std::optional<Book> with);
    [[nodiscard]] Code const* At(std::size_t tile) const {
      return codes.data() + tile * book->TileSize();
    }
  };

  Tiles<Codebook, std::uint8_t> bytes_;
  Tiles<Keybook, Key> keys_;
};
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_CODED_ROWS_H_
