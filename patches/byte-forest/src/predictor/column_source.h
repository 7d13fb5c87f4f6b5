/**
 * Copyright 2027, XGBoost Contributors
 * \file column_source.h
 * \brief Reads a data frame as it is stored, by columns.
 */
#ifndef XGBOOST_PREDICTOR_COLUMN_SOURCE_H_
#define XGBOOST_PREDICTOR_COLUMN_SOURCE_H_

#include <limits>       // for numeric_limits
#include <type_traits>  // for is_same_v

#include "../data/adapter.h"        // for ColumnarAdapter
#include "../data/cat_container.h"  // for CatAccessor
#include "row_source.h"             // for RowSource

namespace xgboost::predictor {
/** @brief Let `source` read columns, if its adapter has them. `recode` has to outlive it. */
template <typename Adapter, typename Accessor>
RowSource WithColumns(RowSource source, Adapter const* adapter, float missing,
                      Accessor const& recode) {
  if constexpr (std::is_same_v<Adapter, data::ColumnarAdapter>) {
    source.read_column = [=, &recode](bst_feature_t feature, std::size_t begin, std::size_t size,
                                      float* out) {
      constexpr auto kNaN = std::numeric_limits<float>::quiet_NaN();
      auto const& column = adapter->Columns()[feature];
      column.DispatchCall([=, stride = column.strides[0], missing = missing](auto const* values) {
        for (std::size_t i = 0; i < size; ++i) {
          auto value = static_cast<float>(values[(begin + i) * stride]);
          out[i] = value == missing ? kNaN : value;
        }
      });
      for (std::size_t i = 0; column.valid.Data() && i < size; ++i) {
        out[i] = column.valid.Check(begin + i) ? out[i] : kNaN;
      }
      if constexpr (std::is_same_v<Accessor, CatAccessor>) {
        for (std::size_t i = 0; !recode.enc.Empty() && !recode.enc[feature].empty() && i < size;
             ++i) {
          out[i] = recode(out[i], feature);
        }
      }
    };
  }
  return source;
}
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_COLUMN_SOURCE_H_
