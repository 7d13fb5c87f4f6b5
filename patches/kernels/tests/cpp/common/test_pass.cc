/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cstddef>  // for size_t
#include <vector>   // for vector

#include "../../../src/collective/sum_over_workers.h"
#include "../../../src/common/pass.h"
#include "test_backends.h"  // for AwkwardLengths

namespace xgboost::common {
namespace {
struct CountVisit {
  int* visits;
  void operator()(std::size_t i) const { ++visits[i]; }
};

struct Successor {
  std::size_t operator()(std::size_t i) const { return i + 1; }
};

struct OptionalKernel {
  using Signature = int(Context const*);
};
}  // namespace

TEST(Pass, VisitsEachIndexOnceAndSumsTheResults) {
  Context ctx;
  ctx.UpdateAllowUnknown(Args{{"nthread", "2"}});
  for (auto size : AwkwardLengths()) {
    HostDeviceVector<int> visits;
    RunPass(&ctx, size, CountVisit{ForWriting(&ctx, &visits, size)});
    EXPECT_EQ(visits.ConstHostVector(), std::vector<int>(size, 1));
    EXPECT_EQ(RunPass(&ctx, size, Successor{}), size * (size + 1) / 2);
  }
}

TEST(Pass, OneWithNoCudaVariantIsRefusedOnTheDevice) {
  auto cuda = Context{}.MakeCUDA();
  EXPECT_THROW(RunPass(&cuda, 1, Successor{}), dmlc::Error);
}

TEST(Pass, AFasterKernelIsOptionalAndOnlyForTheHost) {
  Context cpu;
  auto cuda = cpu.MakeCUDA();
  EXPECT_FALSE(FasterOnHost<OptionalKernel>(&cpu));
  KernelRegistration<OptionalKernel>{DeviceOrd::kCPU, [](Context const*) { return 7; }};
  EXPECT_EQ(FasterOnHost<OptionalKernel>(&cpu)(&cpu), 7);
  EXPECT_FALSE(FasterOnHost<OptionalKernel>(&cuda));
}

TEST(SumOverWorkers, OneProcessGetsItsOwnValues) {
  Context ctx;
  EXPECT_EQ(collective::SumOverWorkers(&ctx, {1.5, 2.0}), (std::vector{1.5, 2.0}));
}
}  // namespace xgboost::common
