/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>   // for abs, sin
#include <limits>  // for numeric_limits

#include "../../../src/objective/logistic_obj.h"       // for LogisticGradient
#include "../../../src/objective/squared_error_obj.h"  // for SquaredErrorGradient
#include "../common/test_simd.h"                       // for BackendTest

namespace xgboost::obj {
class BlockGradient : public BackendTest {
 protected:
  /** @brief Compare the registered kernel with its functor, on margins of up to 200. */
  template <typename Fn>
  void ExpectElementwise(Fn gradient, float tolerance) {
    for (bst_target_t n_targets : {1, 3}) {
      for (auto n_rows : AwkwardLengths()) {
        MetaInfo info;
        info.num_row_ = n_rows;
        info.labels.Reshape(n_rows, n_targets);
        HostDeviceVector<float> margins;
        for (std::size_t i = 0; i < n_rows * n_targets; ++i) {
          margins.HostVector().push_back(std::sin(1.0 * i) * (i % 5 == 0 ? 200 : 8));
          info.labels.Data()->HostVector()[i] = i % 7 / 3 / 2.0f;
        }
        for (std::size_t i = 0; n_rows % 2 == 1 && i < n_rows; ++i) {
          info.weights_.HostVector().push_back(i % 4 / 3.0f);
        }
        linalg::Matrix<GradientPair> pairs;
        common::DispatchKernel<elementwise::GradientKernel<Fn>>(&ctx_, margins, info, n_targets,
                                                                gradient, &pairs);
        ASSERT_EQ(pairs.Size(), margins.Size());
        for (std::size_t i = 0; i < pairs.Size(); ++i) {
          auto weight = info.weights_.Empty() ? 1.0f : info.weights_.HostVector()[i / n_targets];
          auto margin = margins.HostVector()[i], label = info.labels.Data()->HostVector()[i];
          auto expected = gradient(margin, label, weight), actual = pairs.Data()->HostVector()[i];
          // A small probability has to be right in its own last places.
          auto scale = tolerance * (label == 0 ? std::abs(expected.GetGrad()) : 2 * weight);
          ASSERT_NEAR(actual.GetGrad(), expected.GetGrad(), scale) << margin;
          ASSERT_NEAR(actual.GetHess(), expected.GetHess(), scale) << margin;
        }
      }
    }
  }
};
XGBOOST_TEST_ON_ALL_CPU_BACKENDS(BlockGradient);

TEST_P(BlockGradient, SquaredErrorIsExact) { ExpectElementwise(SquaredErrorGradient{}, 0.0f); }

TEST_P(BlockGradient, LogisticDiffersByRounding) {
  ExpectElementwise(LogisticGradient{2.0f}, 4 * std::numeric_limits<float>::epsilon());
}
}  // namespace xgboost::obj
