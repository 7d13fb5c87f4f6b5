/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <vector>  // for vector

#include "../../../../src/tree/hist/expand_entry.h"  // for CPUExpandEntry

namespace xgboost::tree {
TEST(TargetSums, HoldsWhatAVectorDoes) {
  using Sums = std::vector<GradientPairPrecise>;
  CPUExpandEntry entry;
  SplitEntryContainer<Sums> general;
  float gain = 0;
  for (std::size_t size : {1, 3, 1, 0, 2, 5, 1}) {
    auto copy = entry;
    auto before = general.left_sum;
    Sums sums;
    for (std::size_t i = 0; i < 2 * size; ++i) {
      sums.emplace_back(++gain, -1.0 * i);
    }
    auto left = linalg::MakeVec(sums.data(), size);
    auto right = linalg::MakeVec(sums.data() + size, size);
    ASSERT_TRUE(entry.split.Update(++gain, 0, 0.5f, false, false, left, right));
    ASSERT_TRUE(general.Update(gain, 0, 0.5f, false, false, left, right));

    auto values = [](TargetSums const& held) { return Sums(held.begin(), held.end()); };
    EXPECT_EQ(values(entry.split.left_sum), general.left_sum);
    EXPECT_EQ(values(entry.split.right_sum), general.right_sum);
    EXPECT_EQ(values(copy.split.left_sum), before);
  }
}

TEST(TargetSums, CanBeExtendedAndEditedByHand) {
  GradientPairPrecise first{1, 2};
  TargetSums sums;
  sums.Assign(linalg::MakeVec(&first, 1));
  sums[0] += first;
  sums.emplace_back(5, 6);
  EXPECT_EQ(sums.at(0), first + first);
  EXPECT_EQ(sums.at(1), GradientPairPrecise(5, 6));
  EXPECT_THROW(static_cast<void>(sums.at(2)), dmlc::Error);
}
}  // namespace xgboost::tree
