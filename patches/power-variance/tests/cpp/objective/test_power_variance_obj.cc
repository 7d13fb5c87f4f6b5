/**
 * Copyright 2027, XGBoost Contributors
 * \file test_power_variance_obj.cc
 * \brief What the objectives compute, and what they refuse.
 */
#include "test_power_variance_obj.h"

#include <gtest/gtest.h>

#include <cmath>  // for isfinite, log

#include "xgboost/json.h"  // for Json

namespace xgboost::power_variance_test {
namespace {
void ExpectPairs(Pairs const& actual, Pairs const& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    EXPECT_NEAR(actual[i].GetGrad(), expected[i].GetGrad(), 1e-5) << "at " << i;
    EXPECT_NEAR(actual[i].GetHess(), expected[i].GetHess(), 1e-5) << "at " << i;
  }
}

float const kLog4 = std::log(4.0f);
}  // namespace

class PowerVarianceObj : public ObjectiveTest {};
XGBOOST_TEST_ON_ALL_BACKENDS(PowerVarianceObj);

TEST_P(PowerVarianceObj, PoissonPairs) {
  // (A, B) = (0, 1), (2, 8), (3, 1/8)
  Floats margins{0, kLog4, -kLog4};
  auto info = MakeInfo({0, 1, 6}, {1, 2, 0.5});
  auto pairs = [&](char const* curvature) {
    return Gradient(Make("count:poisson", {{"curvature", curvature}}), margins, info);
  };
  ExpectPairs(pairs("bounded"), {{1, 2.0f / 3}, {6, 6}, {-2.875, 3.25f / 3}});
  ExpectPairs(pairs("newton"), {{1, 1}, {6, 8}, {-2.875, 0.125}});
  ExpectPairs(pairs("halley"), {{1, 0.5}, {6, 5}, {-2.875, 1.5625}});
  EXPECT_EQ(Gradient(Make("count:poisson"), margins, info), pairs("bounded"));
}

TEST_P(PowerVarianceObj, GammaPairs) {
  // (A, B) = (1, 1), (1, 2), (6, 1/2)
  Floats margins{0, kLog4, -kLog4};
  auto info = MakeInfo({1, 2, 3}, {1, 2, 0.5});
  auto pairs = [&](char const* curvature) {
    return Gradient(Make("reg:gamma", {{"curvature", curvature}}), margins, info);
  };
  ExpectPairs(pairs("bounded"), {{0, 1}, {1, 4.0f / 3}, {-5.5, 12.5f / 3}});
  ExpectPairs(pairs("newton"), {{0, 1}, {1, 1}, {-5.5, 6}});
  ExpectPairs(pairs("halley"), {{0, 1}, {1, 1.5}, {-5.5, 3.25}});
}

TEST_P(PowerVarianceObj, TweediePairs) {
  // At mu = 16 and p = 1.25, (A, B) = (0, 8), (3, 4)
  Floats margins{2 * kLog4, 2 * kLog4};
  auto info = MakeInfo({0, 12}, {1, 0.5});
  ExpectPairs(Gradient(Tweedie(1.25), margins, info), {{8, 14.0f / 3}, {1, 43.0f / 12}});
  ExpectPairs(Gradient(Tweedie(1.25, "newton"), margins, info), {{8, 6}, {1, 3.75}});
  ExpectPairs(Gradient(Tweedie(1.25, "halley"), margins, info), {{8, 4}, {1, 3.5}});
}

TEST_P(PowerVarianceObj, SeveralTargetsShareTheWeightOfTheirRow) {
  Floats margins(4, kLog4);
  auto info = MakeInfo({1, 4, 10, 4}, {1, 3}, 2);
  ExpectPairs(Gradient(Make("count:poisson"), margins, info), {{3, 3}, {0, 4}, {-18, 18}, {0, 12}});
  ExpectPairs(Gradient(Tweedie(1.5), margins, info), {{1.5, 1.25}, {0, 2}, {-9, 10.5}, {0, 6}});
  ExpectPairs(Gradient(Make("reg:gamma"), margins, info), {{0.75, 0.5}, {0, 1}, {-4.5, 6}, {0, 3}});
}

TEST_P(PowerVarianceObj, TweedieIsExactlyPoissonAndGammaAtTheEnds) {
  auto margins = Uniform(100, -100, 100, 1);
  auto info = MakeInfo(LogUniform(100, 10, 2), LogUniform(100, 3, 3));
  for (auto const* curvature : {"bounded", "newton", "halley"}) {
    Args args{{"curvature", curvature}};
    EXPECT_EQ(Gradient(Tweedie(1, curvature), margins, info),
              Gradient(Make("count:poisson", args), margins, info));
    EXPECT_EQ(Gradient(Tweedie(2, curvature), margins, info),
              Gradient(Make("reg:gamma", args), margins, info));
  }
}

TEST_P(PowerVarianceObj, CurvaturesCoincideAtPowerOneAndAHalf) {
  auto margins = Uniform(100, -5, 5, 1);
  auto info = MakeInfo(LogUniform(100, 5, 2, 3));
  auto bounded = Gradient(Tweedie(1.5), margins, info);
  EXPECT_EQ(Gradient(Tweedie(1.5, "newton"), margins, info), bounded);
  EXPECT_EQ(Gradient(Tweedie(1.5, "halley"), margins, info), bounded);
}

TEST_P(PowerVarianceObj, ExtremeRowsAreFiniteAndKeepTheirStepBound) {
  Floats margins, labels, weights;
  for (float size : {0.0f, 86.0f, 88.6f, 104.0f, 800.0f, Limits::max(), kInf}) {
    for (auto label : Magnitudes()) {
      for (auto weight : Magnitudes()) {
        margins.insert(margins.end(), {-size, size});
        labels.insert(labels.end(), 2, label);
        weights.insert(weights.end(), 2, weight);
      }
    }
  }
  auto info = MakeInfo(labels, weights);
  for (float power : {1.0f, 1.001f, 1.5f, 1.95f, 2.0f}) {
    for (std::string curvature : {"bounded", "newton", "halley"}) {
      // A later round, so that Gamma lets the zero labels through too.
      auto pairs = Gradient(Tweedie(power, curvature), margins, info, 1);
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        auto g = pairs[i].GetGrad();
        auto h = pairs[i].GetHess();
        auto bounded = curvature != "bounded" || std::abs(g) <= 3.00001f * h + Limits::min();
        ASSERT_TRUE(std::abs(g) < 2e30f && h >= 0 && h < 2e30f && bounded)
            << pairs[i] << " at p=" << power << " " << curvature << " f=" << margins[i]
            << " y=" << labels[i] << " w=" << weights[i];
      }
    }
  }
}

TEST_P(PowerVarianceObj, RowsWithoutExposureHaveNoGradient) {
  Floats offsets{-kInf, -kInf, 0};
  auto info = MakeInfo({0, 5, 1}, {2, 0, 1}, 1, offsets);
  for (float power : {1.0f, 1.5f, 2.0f}) {
    EXPECT_EQ(Gradient(Tweedie(power), offsets, info), (Pairs{{0, 0}, {0, 0}, {0, 1}}));
  }
  EXPECT_EQ(Gradient(Make("reg:gamma"), offsets, info), (Pairs{{0, 0}, {0, 0}, {0, 1}}));
}

TEST_P(PowerVarianceObj, AnEventWithoutExposureIsRefusedInAnyRound) {
  Floats offsets{0, 0, 0, -kInf};
  auto info = MakeInfo({1, 1, 1, 2}, {}, 2, offsets);
  for (auto const* name : {"count:poisson", "reg:tweedie", "reg:gamma"}) {
    for (std::int32_t iter : {0, 7}) {
      EXPECT_TRUE(FailsWith("`base_margin` is -inf at row 1, column 1",
                            [&] { Gradient(Make(name), offsets, info, iter); }));
    }
  }
}

TEST_P(PowerVarianceObj, EachObjectiveNamesItsFirstBadLabel) {
  Floats margins(4, 0.0f);
  auto info = MakeInfo({1, 0, -2, -3});
  auto fails_with = [&](Objective const& objective, char const* text) {
    return FailsWith(text, [&] { Gradient(objective, margins, info); });
  };
  EXPECT_TRUE(fails_with(Make("count:poisson"), "Found -2 at row 2"));
  EXPECT_TRUE(fails_with(Tweedie(1.99), "Found -2 at row 2"));
  EXPECT_TRUE(fails_with(Tweedie(2), "tweedie_variance_power is 2. Found 0 at row 1"));
  EXPECT_TRUE(fails_with(Make("reg:gamma"), "gamma regression. Found 0 at row 1"));
}

TEST_P(PowerVarianceObj, CurvatureSurvivesSavingAndIsResetByLoading) {
  auto info = MakeInfo({3});
  for (auto const* name : {"count:poisson", "reg:tweedie", "reg:gamma"}) {
    auto make = [&](char const* curvature) {
      return Make(name, {{"curvature", curvature}, {"tweedie_variance_power", "1.2"}});
    };
    for (auto const* curvature : {"bounded", "newton"}) {
      Json config{Object{}};
      make(curvature)->SaveConfig(&config);
      auto loaded = make("halley");
      loaded->LoadConfig(config);
      loaded->Configure({});
      EXPECT_EQ(Gradient(loaded, {0}, info), Gradient(make(curvature), {0}, info));
    }
  }
}

TEST_P(PowerVarianceObj, ARejectedParameterChangesNothing) {
  auto info = MakeInfo({3});
  auto objective = Tweedie(1.2, "newton");
  auto before = Gradient(objective, {1}, info);
  for (auto const* power : {"2.5", "0.5", "nan"}) {
    EXPECT_TRUE(FailsWith("tweedie_variance_power", [&] {
      objective->Configure({{"curvature", "halley"}, {"tweedie_variance_power", power}});
    }));
  }
  EXPECT_TRUE(FailsWith("Invalid `curvature`", [&] {
    objective->Configure({{"tweedie_variance_power", "1.7"}, {"curvature", "exact"}});
  }));
  EXPECT_EQ(Gradient(objective, {1}, info), before);
}
}  // namespace xgboost::power_variance_test
