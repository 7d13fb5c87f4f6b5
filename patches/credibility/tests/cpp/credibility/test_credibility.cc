/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <cmath>  // for log

#include "../../../src/common/pass.h"              // for RunPass
#include "../../../src/credibility/credibility.h"  // for Credibility
#include "../../../src/credibility/penalties.h"    // for ByDispersion
#include "../../../src/hooks/round.h"              // for Round
#include "../common/test_backends.h"               // for BackendTest
#include "../learner_helpers.h"
#include "../power_variance_helpers.h"

namespace xgboost::learner_test {
using Moments = credibility::RoundMoments<double>;
using power_variance_test::Uniform;

class Credibility : public BackendTest {};
XGBOOST_TEST_ON_ALL_BACKENDS(Credibility);

TEST_P(Credibility, SumsAtAwkwardLengths) {
  ctx_.UpdateAllowUnknown(Args{{"nthread", "2"}});
  for (auto n_rows : AwkwardLengths()) {
    for (std::size_t stride : {1, 3}) {
      // Their fourth powers are far beyond a float.
      auto pairs = Uniform(2 * n_rows * stride, 0, 1e20f, 1);
      auto margins = Uniform(n_rows * stride, 1, 2, 2);
      auto offsets = Uniform(n_rows * stride, 0, 1, 3);
      Moments expected;
      for (std::size_t i = 0; i < margins.size(); i += stride) {
        if (i % 5 == 4) {
          pairs[2 * i] = pairs[2 * i + 1] = 0;
          margins[i] = offsets[i] = -power_variance_test::kInf;
          continue;
        }
        double g = pairs[2 * i], h = pairs[2 * i + 1], f = margins[i] - offsets[i];
        expected =
            expected + Moments{1, g, h, g * g, g * h, h * h, g * g * g * g, h * f, h * f * f};
      }
      HostDeviceVector<float> arrays[]{HostDeviceVector<float>{pairs, ctx_.Device()},
                                       HostDeviceVector<float>{margins, ctx_.Device()},
                                       HostDeviceVector<float>{offsets, ctx_.Device()}};
      auto at = [&](int k) {
        return ctx_.IsCUDA() ? arrays[k].ConstDevicePointer() : arrays[k].ConstHostPointer();
      };
      auto actual = common::RunPass(&ctx_, n_rows,
                                    credibility::RoundColumn{at(0), stride, at(1), at(2), stride});
      for (auto field : {&Moments::rows, &Moments::g, &Moments::h, &Moments::g2, &Moments::gh,
                         &Moments::h2, &Moments::g4, &Moments::hf, &Moments::hf2}) {
        ASSERT_NEAR(actual.*field, expected.*field, 1e-12 * expected.*field) << n_rows;
      }
    }
  }
}

TEST_P(Credibility, TheModelIsTheSameInAnyUnit) {
  // Tweedie's intercept has a floor of 1e-6, which is not credibility's to lift. Gamma's has none.
  for (auto [objective, small] : {std::pair{"reg:tweedie", 1e-5f}, {"reg:gamma", 1e-9f}}) {
    Args args{{"objective", objective}, {"device", ctx_.DeviceName()}};
    auto usual = Margins(Train(args, MakeMatrix(), 20).get(), MakeMatrix());
    EXPECT_GT(usual[3] - usual[0], 1.0);
    for (auto unit : {small, 1e9f}) {
      auto scaled = Margins(Train(args, MakeMatrix(unit), 20).get(), MakeMatrix());
      for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_NEAR(scaled[i] - std::log(unit), usual[i], 1e-4) << objective;
      }
    }
  }
}

TEST(CredibilityOnSycl, IsRefusedIfAskedFor) {
  Context ctx;
  LearnerModelState model;
  std::unique_ptr<GradientBooster> trees{GradientBooster::Create("gbtree", &ctx, &model)};
  std::unique_ptr<ObjFunction> objective{ObjFunction::Create("count:poisson", &ctx)};
  hooks::RoundHooks hooks;
  credibility::Credibility hook{&hooks};
  std::set<std::string> used;
  hooks.Configure({{"credibility", "1"}}, &used)();
  auto start_round = [&] {
    hooks::Round{&ctx, &hooks, objective.get(), trees.get(), &model, MakeMatrix(), 0};
  };
  EXPECT_NO_THROW(start_round());
  ctx.UpdateAllowUnknown(Args{{"device", "sycl"}});
  ASSERT_TRUE(ctx.IsSycl());
  EXPECT_THROW(start_round(), dmlc::Error);
}

TEST(Penalties, KnownValues) {
  // 100 rows with g = +-2, h = 1 and f = +-0.5, so phi = 3.6, V = 0.25 and m = 100.
  auto penalties = credibility::ByDispersion({100, 0, 100, 400, 0, 100, 1600, 0, 25});
  auto noise = 3.6 * 3.6 / 3.85;
  EXPECT_NEAR(penalties.reg_lambda, 30 * 3.6 / 0.28, 1e-9);
  EXPECT_NEAR(penalties.min_child_weight, noise, 1e-9);
  EXPECT_NEAR(penalties.min_split_loss, noise * std::log(101.0) / 2 + 3.6, 1e-9);
  EXPECT_EQ(credibility::ByMeanCurvature({100, 0, 5, 400, 0, 1, 1600, 0, 25}).reg_lambda, 0.05);
}

TEST(Penalties, NoRowsAndNoResidualsGiveNone) {
  for (auto const& sums : {Moments{}, Moments{10, 0, 10}}) {
    auto penalties = credibility::ByDispersion(sums);
    EXPECT_EQ(penalties.reg_lambda + penalties.min_child_weight + penalties.min_split_loss, 0);
  }
}
}  // namespace xgboost::learner_test
