/**
 * Copyright 2027, XGBoost Contributors
 * \file coded_rows.h
 * \brief An evaluation set, encoded once so that each new tree is a few vector passes over bytes.
 *
 * Trees grown by `hist` split only at the cuts of the training data. Those therefore make a
 * codebook for trees that do not exist yet.
 */
#ifndef XGBOOST_PREDICTOR_CODED_ROWS_H_
#define XGBOOST_PREDICTOR_CODED_ROWS_H_

#include <cstdint>     // for uint8_t
#include <functional>  // for function
#include <optional>    // for optional
#include <vector>      // for vector

#include "../gbm/gbtree_model.h"  // for GBTreeModel
#include "codebook.h"             // for Codebook, RowSource
#include "xgboost/data.h"         // for DMatrix

namespace xgboost::predictor {
/** @brief Call `fn` with each page, its categories coded as the model's. */
void ForEachRowSource(Context const* ctx, DMatrix* matrix, gbm::GBTreeModel const& model,
                      std::function<void(RowSource const&)> const& fn);

class CodedRows {
 public:
  /**
   * @brief Add the trees in [begin, end) to `out`. The first call encodes `matrix`.
   *
   * @param train The matrix on which `hist` has just grown those trees.
   * @return False, with nothing added, if they are left to the general predictor.
   */
  [[nodiscard]] bool TryPredict(Context const* ctx, DMatrix* train, DMatrix* matrix,
                                gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                                HostDeviceVector<float>* out);

 private:
  void Encode(Context const* ctx, DMatrix* train, DMatrix* matrix, gbm::GBTreeModel const& model);

  bool tried_{false};
  std::optional<Codebook> codebook_;
  std::vector<std::uint8_t> tiles_;
  /** @brief Whether each tile has any missing value. */
  std::vector<std::uint8_t> any_missing_;
};
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_CODED_ROWS_H_
