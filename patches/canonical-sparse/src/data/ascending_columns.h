/**
 * Copyright 2027, XGBoost Contributors
 * \file ascending_columns.h
 * \brief Refuses sparse rows that are unsorted or repeat a column.
 */
#ifndef XGBOOST_DATA_ASCENDING_COLUMNS_H_
#define XGBOOST_DATA_ASCENDING_COLUMNS_H_

#include <cstddef>  // for size_t

#include "../common/threading_utils.h"  // for ParallelFor
#include "xgboost/context.h"            // for Context
#include "xgboost/logging.h"            // for LOG

namespace xgboost::data {
/**
 * @brief Fail unless each row's columns strictly ascend.
 *
 * Binning relies on that order, and assumes that a row with as many entries as there are columns
 * has one in each.
 */
template <typename Batch>
void CheckColumnsAscend(Context const* ctx, Batch const& batch) {
  common::ParallelFor(batch.Size(), ctx->Threads(), [&](std::size_t row) {
    auto const line = batch.GetLine(row);
    std::size_t next = 0;
    for (std::size_t i = 0; i < line.Size(); ++i) {
      std::size_t column = line.GetElement(i).column_idx;
      if (column < next) {
        LOG(FATAL) << "Row " << row << " of the sparse input has column " << column
                   << (column + 1 == next ? " more than once." : " out of order.")
                   << " Each row has to list its columns once, in ascending order.";
      }
      next = column + 1;
    }
  });
}
}  // namespace xgboost::data

#endif  // XGBOOST_DATA_ASCENDING_COLUMNS_H_
