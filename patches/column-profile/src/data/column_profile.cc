/**
 * Copyright 2027, XGBoost Contributors
 * \file column_profile.cc
 * \brief What a matrix's source held, beyond the values that the matrix keeps.
 */
#include "column_profile.h"

#include <cmath>   // for isnan
#include <limits>  // for numeric_limits

#include "adapter.h"        // for ArrayAdapter, ColumnarAdapter, DenseAdapter
#include "cat_container.h"  // for CatContainer
#include "proxy_dmatrix.h"  // for DMatrixProxy, DispatchAny

namespace xgboost::data {
namespace {
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

template <typename Adapter>
Adapter const* As(std::any const& adapter) {
  if (auto const* shared = std::any_cast<std::shared_ptr<Adapter>>(&adapter)) {
    return shared->get();
  }
  auto const* plain = std::any_cast<Adapter*>(&adapter);
  return plain ? *plain : nullptr;
}

template <typename Batch>
void NoteLevels(Batch const& batch, enc::HostColumnsView names, float missing,
                std::vector<ColumnFacts>* facts) {
  facts->resize(batch.NumCols());
  for (std::size_t column = 0; column < facts->size(); ++column) {
    for (std::size_t row = 0; missing < NumLevels(names, column) && row < batch.Size(); ++row) {
      auto code = batch.GetLine(row).GetElement(column).value;
      (*facts)[column] |= code == missing ? kHasMarkedLevel : std::isnan(code) ? kHasBlankLevel : 0;
    }
  }
}
}  // namespace

std::shared_ptr<ColumnProfile> ColumnProfile::ForSlice() const {
  auto slice = std::make_shared<ColumnProfile>(missing_);
  slice->layout_ = layout_;
  for (auto facts : facts_) {
    slice->facts_.push_back(facts & (kHasMarkedLevel | kHasBlankLevel));
  }
  return slice;
}

void ColumnProfile::Observe(Context const* ctx, std::any const& adapter) {
  auto const* frame = As<ColumnarAdapter>(adapter);
  auto dense = frame || As<ArrayAdapter>(adapter) || As<DenseAdapter>(adapter);
  layout_ = dense && layout_ != Layout::kSparse ? Layout::kDense : Layout::kSparse;
  if (!frame || !(missing_ >= 0) || !frame->HasCategorical()) {
    return;
  }
  if (frame->HasRefCategorical()) {
    auto [batch, mapping] = MakeEncColumnarBatch(ctx, frame);
    NoteLevels(batch, frame->RefCats(), missing_, &facts_);
  } else {
    NoteLevels(frame->Value(), frame->Cats(), missing_, &facts_);
  }
}

void ColumnProfile::StartCounting(bst_feature_t n_columns) {
  has_zero_ = std::vector<std::atomic<bool>>(n_columns);
}

void ColumnProfile::FinishCounting(std::vector<bst_idx_t> const& column_sizes, bst_idx_t n_rows) {
  facts_.resize(column_sizes.size());
  for (std::size_t i = 0; i < facts_.size(); ++i) {
    facts_[i] |= (has_zero_[i] ? kHasZero : 0) | (column_sizes[i] < n_rows ? kHasGap : 0);
  }
  this->StartCounting(0);
  counted_ = true;
}

template <typename Batch>
void ColumnProfile::CountAll(Batch const& batch, float missing,
                             std::vector<bst_idx_t>* column_sizes) {
  for (std::size_t row = 0; row < batch.Size(); ++row) {
    auto const line = batch.GetLine(row);
    for (std::size_t i = 0; i < line.Size(); ++i) {
      if (auto value = line.GetElement(i); IsValidFunctor{missing}(value)) {
        ++column_sizes->at(value.column_idx);
        this->Count(value);
      }
    }
  }
}

std::vector<ColumnFacts> const& ColumnProfile::Facts(DMatrix* matrix) {
  std::lock_guard guard{counting_};
  if (!counted_) {
    std::vector<bst_idx_t> column_sizes(matrix->Info().num_col_);
    this->StartCounting(column_sizes.size());
    for (auto const& page : matrix->GetBatches<SparsePage>()) {
      this->CountAll(SparsePageAdapterBatch{page.GetView()}, kNaN, &column_sizes);
    }
    this->FinishCounting(column_sizes, matrix->Info().num_row_);
  }
  return facts_;
}

std::vector<ColumnFacts> const& ColumnProfile::Facts(DMatrixProxy const* proxy) {
  if (!counted_) {
    std::vector<bst_idx_t> column_sizes(proxy->Info().num_col_);
    this->StartCounting(column_sizes.size());
    cpu_impl::DispatchAny(
        proxy, [&](auto const& batch) { this->CountAll(batch, missing_, &column_sizes); });
    this->FinishCounting(column_sizes, proxy->Info().num_row_);
  }
  return facts_;
}

InputColumns::InputColumns(DMatrix* matrix)
    : info_{matrix->Info()}, matrix_{matrix}, profile_{info_.profile} {
  if (matrix->Cats()->HasCategorical()) {
    names_ = matrix->Cats()->HostView();
  }
}

InputColumns::InputColumns(DMatrixProxy const* proxy, float missing)
    : info_{proxy->Info()}, proxy_{proxy} {
  if (proxy->Ctx()->IsCPU()) {
    profile_ = std::make_shared<ColumnProfile>(missing);
    profile_->Observe(proxy->Ctx(), proxy->Adapter());
    names_ = cpu_impl::BatchCats(proxy);
  }
}

float InputColumns::Missing() const { return profile_ ? profile_->Missing() : kNaN; }

std::optional<ColumnFacts> InputColumns::Facts(bst_feature_t column) const {
  if (!profile_) {
    return std::nullopt;
  }
  auto const& facts = proxy_ ? profile_->Facts(proxy_) : profile_->Facts(matrix_);
  // A sparse matrix may be narrower than the model.
  return column < facts.size() ? facts[column] : info_.num_row_ != 0 ? kHasGap : 0;
}

std::string InputColumns::Describe(bst_feature_t column) const {
  return column < info_.feature_names.size() ? "`" + info_.feature_names[column] + "`"
                                             : std::to_string(column) + " (0-based)";
}

InputColumns DMatrixProxy::Columns(float missing) { return {this, missing}; }
}  // namespace xgboost::data

namespace xgboost {
data::InputColumns DMatrix::Columns(float) { return data::InputColumns{this}; }
}  // namespace xgboost
