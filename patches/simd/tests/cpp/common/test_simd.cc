/**
 * Copyright 2027, XGBoost Contributors
 */
#include "test_simd.h"

#include <gtest/gtest.h>

#include <vector>  // for vector

#include "../../../src/common/simd_blocks.h"  // for BlockWeights

namespace xgboost::common::simd {
class SimdDispatch : public BackendTest {};
INSTANTIATE_TEST_SUITE_P(Backend, SimdDispatch, ::testing::ValuesIn(Available()),
                         [](auto const& info) { return info.param; });

TEST_P(SimdDispatch, ReachesTheSelectedInstructionSet) {
  EXPECT_EQ(Dispatch([](auto isa) { return Name(isa); }), GetParam());
}

TEST_P(SimdDispatch, RefusesAnUnknownNameAndKeepsTheSelection) {
  EXPECT_THROW(Select("mmx"), dmlc::Error);
  EXPECT_EQ(Name(Selected()), GetParam());
}

TEST(SimdBlockWeights, GivesEachElementTheWeightOfItsRow) {
  std::vector<float> const rows{1, 2, 3, 4};
  auto block = [](Span<float const> weights, std::size_t n_targets, std::size_t begin) {
    BlockWeights result{weights, n_targets, begin, 3};
    return std::vector<float>(result.Data(), result.Data() + 3);
  };
  EXPECT_EQ(block({}, 2, 5), (std::vector<float>{1, 1, 1}));
  EXPECT_EQ(block(Span{rows}, 1, 1), (std::vector<float>{2, 3, 4}));
  EXPECT_EQ(block(Span{rows}, 3, 4), (std::vector<float>{2, 2, 3}));
}
}  // namespace xgboost::common::simd
