/**
 * Copyright 2027, XGBoost Contributors
 * \file matrix_stamp.h
 * \brief Tells whether a matrix is the one seen before, with the same labels and weights.
 */
#ifndef XGBOOST_DATA_MATRIX_STAMP_H_
#define XGBOOST_DATA_MATRIX_STAMP_H_

#include <cstdint>  // for uint64_t
#include <memory>   // for shared_ptr, weak_ptr

#include "xgboost/data.h"  // for DMatrix

namespace xgboost::data {
/** @brief It takes no pass over the rows, and does not keep the matrix alive. */
class MatrixStamp {
 public:
  /** @brief A stamp that matches no matrix. */
  MatrixStamp() = default;
  explicit MatrixStamp(std::shared_ptr<DMatrix> const& matrix)
      : matrix_{matrix}, version_{matrix->Info().Version()} {}

  [[nodiscard]] bool Matches(std::shared_ptr<DMatrix> const& matrix) const {
    return matrix_.lock() == matrix && version_ == matrix->Info().Version();
  }

 private:
  std::weak_ptr<DMatrix> matrix_;
  std::uint64_t version_{0};
};
}  // namespace xgboost::data

#endif  // XGBOOST_DATA_MATRIX_STAMP_H_
