/**
 * Copyright 2027, XGBoost Contributors
 * \file byte_predictor.h
 * \brief Predicts a batch through a byte forest, where that pays.
 */
#ifndef XGBOOST_PREDICTOR_BYTE_PREDICTOR_H_
#define XGBOOST_PREDICTOR_BYTE_PREDICTOR_H_

#include <cstdint>  // for int32_t

#include "../gbm/gbtree_model.h"  // for GBTreeModel
#include "row_source.h"           // for RowSource
#include "xgboost/linalg.h"       // for MatrixView

namespace xgboost::predictor {
/**
 * @brief Add the model's trees in [begin, end), unweighted, to `out`.
 *
 * A range is compiled once enough rows have asked for it, and is then kept with the model.
 *
 * @return False, with nothing done, if another predictor would be faster.
 */
[[nodiscard]] bool TryPredictInBytes(gbm::GBTreeModel const& model, bst_tree_t begin,
                                     bst_tree_t end, RowSource const& rows, std::int32_t n_threads,
                                     linalg::MatrixView<float> out);

/** @brief Do the same in bytes, or else with a `SetWalker`, if either beats the general predictor.
 */
[[nodiscard]] bool TryPredictInTiles(gbm::GBTreeModel const& model, bst_tree_t begin,
                                     bst_tree_t end, RowSource const& rows, std::int32_t n_threads,
                                     linalg::MatrixView<float> out);
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_BYTE_PREDICTOR_H_
