/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <memory>   // for make_shared, shared_ptr, unique_ptr
#include <utility>  // for exchange

#include "../../../src/data/batch_utils.h"    // for AutoHostRatio
#include "../../../src/data/proxy_dmatrix.h"  // for DMatrixProxy

namespace xgboost::data {
namespace {
struct OneBatch {
  std::shared_ptr<DMatrix> proxy{std::make_shared<DMatrixProxy>()};
  float values[3]{1, 2, 3};
  bool done{false};

  static void Reset(DataIterHandle self) { static_cast<OneBatch*>(self)->done = false; }
  static int Next(DataIterHandle handle) {
    auto* self = static_cast<OneBatch*>(handle);
    auto table = linalg::MakeTensorView(DeviceOrd::CPU(), common::Span{self->values, 3}, 3, 1);
    MakeProxy(&self->proxy)->SetArray(linalg::ArrayInterfaceStr(table));
    return !std::exchange(self->done, true);
  }
};
}  // namespace

TEST(IsExternalMemory, DoesNotDependOnTheNumberOfBatches) {
  OneBatch batch;
  DataIterHandle iter = &batch;
  DMatrixHandle proxy = &batch.proxy;
  std::shared_ptr<DMatrix> const no_ref;
  ExtMemConfig config{
      ::testing::TempDir() + "cache", false, ::xgboost::cuda_impl::AutoHostRatio(), 0, -1, 1};
  auto expect = [](DMatrix* created, bool external) {
    std::unique_ptr<DMatrix> matrix{created};
    EXPECT_TRUE(matrix->SingleColBlock());
    EXPECT_EQ(matrix->IsExternalMemory(), external);
  };
  expect(DMatrix::Create(iter, proxy, no_ref, OneBatch::Reset, OneBatch::Next, -1.0f, 1, 8), false);
  expect(DMatrix::Create(iter, proxy, OneBatch::Reset, OneBatch::Next, config), true);
  expect(DMatrix::Create(iter, proxy, no_ref, OneBatch::Reset, OneBatch::Next, 8, config), true);
}
}  // namespace xgboost::data
