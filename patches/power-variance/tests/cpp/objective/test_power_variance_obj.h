/**
 * Copyright 2027, XGBoost Contributors
 * \file test_power_variance_obj.h
 * \brief Fixture for the tests of the power-variance objectives.
 */
#ifndef XGBOOST_TESTS_CPP_OBJECTIVE_TEST_POWER_VARIANCE_OBJ_H_
#define XGBOOST_TESTS_CPP_OBJECTIVE_TEST_POWER_VARIANCE_OBJ_H_

#include <cstdint>  // for int32_t
#include <memory>   // for unique_ptr
#include <string>   // for string, to_string
#include <vector>   // for vector

#include "../common/test_backends.h"    // for BackendTest
#include "../power_variance_helpers.h"  // for Floats
#include "xgboost/objective.h"          // for ObjFunction

namespace xgboost::power_variance_test {
using Objective = std::unique_ptr<ObjFunction>;
using Pairs = std::vector<GradientPair>;

class ObjectiveTest : public BackendTest {
 protected:
  Objective Make(std::string const& name, Args const& args = {}) {
    Objective objective{ObjFunction::Create(name, &ctx_)};
    objective->Configure(args);
    return objective;
  }

  Objective Tweedie(float power, std::string const& curvature = "bounded") {
    return Make("reg:tweedie",
                {{"tweedie_variance_power", std::to_string(power)}, {"curvature", curvature}});
  }

  static Pairs Gradient(Objective const& objective, Floats const& margins, MetaInfo const& info,
                        std::int32_t iter = 0) {
    linalg::Matrix<GradientPair> gpair;
    objective->GetGradient(HostDeviceVector<float>{margins}, info, iter, &gpair);
    return gpair.Data()->ConstHostVector();
  }

  static Floats Transform(Objective const& objective, Floats const& margins) {
    HostDeviceVector<float> values{margins};
    objective->PredTransform(&values, {margins.size(), 1});
    return values.ConstHostVector();
  }
};
}  // namespace xgboost::power_variance_test

#endif  // XGBOOST_TESTS_CPP_OBJECTIVE_TEST_POWER_VARIANCE_OBJ_H_
