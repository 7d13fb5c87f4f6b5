/**
 * Copyright 2027, XGBoost Contributors
 * \file column_profile.h
 * \brief What a matrix's source held, beyond the values that the matrix keeps.
 */
#ifndef XGBOOST_DATA_COLUMN_PROFILE_H_
#define XGBOOST_DATA_COLUMN_PROFILE_H_

#include <any>       // for any
#include <atomic>    // for atomic
#include <cstdint>   // for uint8_t
#include <memory>    // for shared_ptr
#include <mutex>     // for mutex
#include <optional>  // for optional
#include <string>    // for string
#include <vector>    // for vector

#include "../encoder/ordinal.h"  // for HostColumnsView
#include "entry.h"               // for COOTuple
#include "xgboost/context.h"     // for Context
#include "xgboost/data.h"        // for DMatrix

namespace xgboost::data {
class DMatrixProxy;

/** @brief A set of the facts below, about one column. */
using ColumnFacts = std::uint8_t;
/** @brief Some row has a zero that counts as a value. */
inline constexpr ColumnFacts kHasZero = 1;
/** @brief Some row has no value, for any reason. */
inline constexpr ColumnFacts kHasGap = 2;
/** @brief Some row has a named category that counts as missing, because its code is `missing`. */
inline constexpr ColumnFacts kHasMarkedLevel = 4;
/** @brief Some row of such a column has no category. It is noted only if `missing` is a code. */
inline constexpr ColumnFacts kHasBlankLevel = 8;

/** @brief A sparse source does not store every cell. */
enum class Layout : std::uint8_t { kUnknown, kDense, kSparse };

/** @brief The number of named categories of a column, which is 0 for a numerical one. */
[[nodiscard]] inline std::size_t NumLevels(enc::HostColumnsView names, std::size_t column) {
  return column < names.Size() ? names.feature_segments[column + 1] - names.feature_segments[column]
                               : 0;
}

class ColumnProfile {
 public:
  explicit ColumnProfile(float missing) : missing_{missing} {}
  /** @brief A profile for some of the same rows. */
  [[nodiscard]] std::shared_ptr<ColumnProfile> ForSlice() const;

  /** @brief Call this for each batch, with a plain or shared pointer to its adapter. */
  void Observe(Context const* ctx, std::any const& adapter);

  // A matrix that does not keep its values calls these three while it reads them.
  void StartCounting(bst_feature_t n_columns);
  /** @brief Note a value that is not missing. Threads may call this at once. */
  void Count(COOTuple const& value) {
    auto& has_zero = has_zero_[value.column_idx];
    if (!has_zero.load(std::memory_order_relaxed) && value.value == 0) {
      has_zero.store(true, std::memory_order_relaxed);
    }
  }
  void FinishCounting(std::vector<bst_idx_t> const& column_sizes, bst_idx_t n_rows);

  [[nodiscard]] Layout GetLayout() const { return layout_; }
  [[nodiscard]] float Missing() const { return missing_; }
  /** @brief The facts of each column. The first call may read all of `matrix`. */
  [[nodiscard]] std::vector<ColumnFacts> const& Facts(DMatrix* matrix);
  /** @brief The same, of the current batch of a proxy that has been observed. */
  [[nodiscard]] std::vector<ColumnFacts> const& Facts(DMatrixProxy const* proxy);

 private:
  template <typename Batch>
  void CountAll(Batch const& batch, float missing, std::vector<bst_idx_t>* column_sizes);

  float missing_;
  Layout layout_{Layout::kUnknown};
  std::vector<ColumnFacts> facts_;
  std::vector<std::atomic<bool>> has_zero_;
  bool counted_{false};
  std::mutex counting_;
};

/** @brief The input of a booster, be it a matrix or the data of an in-place prediction. */
class InputColumns {
 public:
  explicit InputColumns(DMatrix* matrix);
  InputColumns(DMatrixProxy const* proxy, float missing);

  [[nodiscard]] MetaInfo const& Info() const { return info_; }
  [[nodiscard]] Layout GetLayout() const {
    return profile_ ? profile_->GetLayout() : Layout::kUnknown;
  }
  /** @brief The value that stood for a missing one, or NaN if that is not known. */
  [[nodiscard]] float Missing() const;
  /** @brief The categories of a data frame, in the order of their codes. */
  [[nodiscard]] enc::HostColumnsView Names() const { return names_; }
  /** @brief The facts of a column, if they are known. The first call may read all of the input. */
  [[nodiscard]] std::optional<ColumnFacts> Facts(bst_feature_t column) const;
  /** @brief How an error message refers to a column. */
  [[nodiscard]] std::string Describe(bst_feature_t column) const;

 private:
  MetaInfo const& info_;
  DMatrix* matrix_{nullptr};
  DMatrixProxy const* proxy_{nullptr};
  std::shared_ptr<ColumnProfile> profile_;
  enc::HostColumnsView names_;
};
}  // namespace xgboost::data

#endif  // XGBOOST_DATA_COLUMN_PROFILE_H_
