/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <algorithm>  // for sort, upper_bound
#include <limits>     // for numeric_limits
#include <random>     // for mt19937, normal_distribution
#include <set>        // for set
#include <vector>     // for vector

#include "../../../src/common/count_reached.h"    // for CountReached
#include "../../../src/common/seen_categories.h"  // for SeenCategories
#include "../../../src/common/sort_queue.h"       // for SortQueue

namespace xgboost::common {
namespace {
constexpr auto kInf = std::numeric_limits<float>::infinity();

template <typename Fn>
void ExpectSortedAsBefore(std::size_t size, Fn draw) {
  WeightedValues values(size);
  std::generate(values.begin(), values.end(), draw);
  auto expected = values;
  std::sort(expected.begin(), expected.end(), [](auto l, auto r) { return l.first < r.first; });
  SortQueue(&values);
  EXPECT_EQ(values, expected);
}
}  // namespace

TEST(SortQueue, SortsFloatsOfAnySignAndSize) {
  std::mt19937 random;
  std::normal_distribution<float> normal;
  std::vector<float> special{-kInf, -1e-44f, -0.0f, 0.0f, 1e-44f, kInf};
  for (std::size_t size : {0, 1, 255, 256, 5000}) {
    ExpectSortedAsBefore(size, [&] { return std::pair{normal(random) / normal(random), 1.0f}; });
    ExpectSortedAsBefore(size, [&] { return std::pair{special[random() % 6], 1.0f}; });
    ExpectSortedAsBefore(size, [&] { return std::pair{1.0f * (random() % 9), 1.0f}; });
    ExpectSortedAsBefore(size, [&] { return std::pair{7.0f, 1.0f}; });
  }
}

TEST(SortQueue, KeepsTheOrderOfTiesWhereItCouldMoveACut) {
  std::mt19937 random;
  ExpectSortedAsBefore(5000, [&] { return std::pair{1.0f * (random() % 500), 1e-3f * random()}; });
}

TEST(CountReached, IsUpperBound) {
  std::vector<float> values;
  for (int size = 0; size < 600; values.push_back(size++ / 2)) {
    for (float value = -1; value < 301; value += 0.5f) {
      EXPECT_EQ(CountReached(values.data(), size, value),
                std::upper_bound(values.cbegin(), values.cend(), value) - values.cbegin());
    }
  }
}

TEST(SeenCategories, PassesOnInvalidCodesForTheSketchToRefuse) {
  std::vector<float> codes{3, 3, 3.5, 2.5, 2, -1, 4095, 4096, 4096, 1e30f, 0};
  SeenCategories seen;
  std::set<float> all;
  for (auto code : codes) {
    seen.Add(code, &all);
  }
  EXPECT_EQ(all, std::set<float>(codes.cbegin(), codes.cend()));
}
}  // namespace xgboost::common
