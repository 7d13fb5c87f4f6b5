/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <vector>  // for vector

#include "../../../src/objective/loss_functions.h"
#include "../../../src/objective/power_variance.h"
#include "../../../src/objective/row_loss.h"
#include "../common/test_simd.h"  // for BackendTest

namespace xgboost::obj {
using Floats = std::vector<float>;
class LossSimd : public BackendTest {};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(LossSimd);

TEST_P(LossSimd, AgreesWithThePass) {
  Floats const start{0.1, -1, 2, 0.5, -0.3, 0.7}, direction{1, 2, 3, -1, -2, -3};
  Floats const labels{1, 0, 1, 3, 0, 2}, weights{2, 0, 0.5}, alphas{0.1, 0.8};
  std::vector<std::size_t> const rows{2, 0, 1};
  auto compare = [&](auto fn, std::size_t n_labels) {
    using Fn = decltype(fn);
    LossInputs in{{start.data(), 3, 2, direction.data(), 0.3, rows.data()},
                  labels.data(),
                  n_labels,
                  weights.data()};
    std::vector<double> expected(6), actual(6);
    auto totals = common::DispatchKernel<RowLossKernel<Fn>>(&ctx_, fn, in, expected.data());
    for (std::size_t k = 0; k < totals.size(); ++k) {
      LossTerm<Fn> term{fn, in, k, actual.data()};
      EXPECT_NEAR(term(0) + term(1) + term(2), totals[k], 1e-12);
    }
    for (std::size_t i = 0; i < actual.size(); ++i) {
      EXPECT_NEAR(actual[i], expected[i], 1e-12) << i;
    }
  };
  compare(PowerVarianceFn{{}, 1.3f}, 2);
  compare(loss::QuantileFn{{}, alphas.data()}, 1);
  compare(loss::SoftmaxFn{}, 1);
}
}  // namespace xgboost::obj
