/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <vector>  // for vector

#include "../../../src/objective/row_loss.h"

namespace xgboost::obj {
namespace {
struct Gap : PerElement {
  double operator()(double margin, double label, std::size_t) const { return margin - label; }
};

struct SumOfOutputs : PerRow {
  template <typename Margin>
  double operator()(Margin margin, std::size_t, double label) const {
    return label * (margin(0) + margin(1));
  }
};

class RowLossTest : public ::testing::Test {
 protected:
  void SetUp() override {
    info_.labels.Reshape(3, 1);
    info_.labels.Data()->HostVector() = {1, 2, 3};
    info_.weights_.HostVector() = {2, 0, 1};
  }

  Context ctx_;
  MetaInfo info_;
  // The second row has no weight, so its infinite margins must not count.
  std::vector<float> start_{1, 2, common::simd::kInf, common::simd::kInf, 5, 6};
  std::vector<float> direction_{2, 2, 2, 2, 4, 4};
  LossPoint point_{start_.data(), 3, 2, direction_.data(), 0.5};
};
}  // namespace

TEST_F(RowLossTest, AFormulaForElementsHasATermForEachOutput) {
  auto loss = MakeRowLoss(Gap{});
  std::vector<double> terms(6);
  EXPECT_EQ(loss->Shape().terms, LossTerms::kElements);
  EXPECT_EQ(loss->Evaluate(&ctx_, info_, point_, terms.data()), 15);
  EXPECT_EQ(terms, (std::vector<double>{2, 4, 0, 0, 4, 5}));
}

TEST_F(RowLossTest, AFormulaForRowsHasOneTermAndCanVisitSomeRowsOnly) {
  auto loss = MakeRowLoss(SumOfOutputs{});
  std::vector<std::size_t> rows{2, 0};
  point_.rows = rows.data();
  point_.n_rows = rows.size();
  std::vector<double> terms(2);
  EXPECT_EQ(loss->Shape().terms, LossTerms::kRows);
  EXPECT_EQ(loss->Evaluate(&ctx_, info_, point_, terms.data()), 55);
  EXPECT_EQ(terms, (std::vector<double>{45, 10}));
}
}  // namespace xgboost::obj
