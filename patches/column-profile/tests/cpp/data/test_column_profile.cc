/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cstdint>  // for int32_t
#include <memory>   // for unique_ptr
#include <vector>   // for vector

#include "../../../src/data/column_profile.h"
#include "../../../src/data/proxy_dmatrix.h"  // for DMatrixProxy

namespace xgboost::data {
namespace {
constexpr float kMissing = -1;
std::vector<float> const kValues{1, 0, kMissing, 0, 2, 3, 4, kMissing};
std::vector<ColumnFacts> const kFacts{0, kHasZero, kHasGap, kHasZero | kHasGap};

std::vector<ColumnFacts> FactsOf(InputColumns const& input) {
  return {*input.Facts(0), *input.Facts(1), *input.Facts(2), *input.Facts(3)};
}
}  // namespace

TEST(ColumnProfile, OfADenseMatrixAndItsSlice) {
  DenseAdapter adapter{kValues.data(), 2, 4};
  std::unique_ptr<DMatrix> matrix{DMatrix::Create(&adapter, kMissing, 1)};
  EXPECT_EQ(FactsOf(InputColumns{matrix.get()}), kFacts);

  std::vector<std::int32_t> const rows{1};
  std::unique_ptr<DMatrix> slice{matrix->Slice(rows)};
  InputColumns input{slice.get()};
  EXPECT_EQ(FactsOf(input), (std::vector<ColumnFacts>{0, 0, 0, kHasGap}));
  EXPECT_EQ(input.GetLayout(), Layout::kDense);
  EXPECT_EQ(input.Missing(), kMissing);
}

TEST(ColumnProfile, OfSparseInputInPlace) {
  std::vector<std::int32_t> const starts{0, 3, 6}, columns{0, 1, 3, 0, 1, 2};
  std::vector<float> const values{1, 0, 0, 2, 3, 4};
  auto text = [](auto const& array) { return linalg::Make1dInterface(array.data(), array.size()); };
  DMatrixProxy proxy;
  proxy.SetCsr(text(starts).c_str(), text(columns).c_str(), text(values).c_str(), 4, true);
  InputColumns input{&proxy, kMissing};
  EXPECT_EQ(FactsOf(input), kFacts);
  EXPECT_EQ(input.GetLayout(), Layout::kSparse);
}
}  // namespace xgboost::data
