/**
 * Copyright 2027, XGBoost Contributors
 * \file test_loss.cc
 * \brief One battery for the loss of every objective. Listing a case gives it all the tests.
 */
#include <gtest/gtest.h>

#include <algorithm>  // for any_of
#include <cmath>      // for abs, exp, expm1
#include <memory>     // for unique_ptr
#include <numeric>    // for accumulate
#include <random>     // for mt19937
#include <string>     // for string
#include <vector>     // for vector

#include "../../../src/common/pass.h"  // for ForReading, ForWriting
#include "../../../src/objective/aft_loss.h"
#include "../../../src/objective/builtin_losses.h"
#include "../common/test_backends.h"  // for BackendTest
#include "xgboost/objective.h"        // for ObjFunction

namespace xgboost::obj {
namespace {
using Floats = std::vector<float>;
constexpr std::size_t kRows = 151;  // More than one stretch, and a partial batch.
constexpr float kInf = common::simd::kInf;

enum class Labels { kReal, kPositive, kCounts, kBinary, kClasses, kSignedTimes, kIntervals };

struct Case {
  std::string name;
  Labels labels;
  Args args{};
  std::size_t n_outputs{2};
  /** @brief Whether there is a column of labels for each output. */
  bool several_targets{true};
};

std::vector<Case> Cases() {
  std::vector<Case> cases{
      {"reg:squarederror", Labels::kReal},
      {"reg:linear", Labels::kReal, {}, 1},
      {"reg:squaredlogerror", Labels::kPositive},
      {"reg:squaredlog1perror", Labels::kPositive},
      {"reg:pseudohubererror", Labels::kReal, {{"huber_slope", "0.5"}}},
      {"reg:pseudohubererror", Labels::kReal, {{"huber_slope", "0.5"}, {"curvature", "newton"}}},
      {"reg:absoluteerror", Labels::kReal},
      {"reg:quantileerror", Labels::kReal, {{"quantile_alpha", "[0.1, 0.7]"}}, 2, false},
      {"reg:expectileerror", Labels::kReal, {{"expectile_alpha", "0.2"}}, 1},
      {"reg:expectileerror", Labels::kReal, {{"expectile_alpha", "[0.1, 0.5, 0.8]"}}, 3, false},
      {"reg:normal", Labels::kReal, {}, 2, false},
      {"reg:logistic", Labels::kBinary},
      {"binary:logistic", Labels::kBinary, {{"scale_pos_weight", "3"}}},
      {"binary:logitraw", Labels::kBinary, {}, 1},
      {"binary:hinge", Labels::kBinary},
      {"multi:softmax", Labels::kClasses, {{"num_class", "3"}}, 3, false},
      {"multi:softprob", Labels::kClasses, {{"num_class", "11"}}, 11, false},
      {"survival:cox", Labels::kSignedTimes, {}, 1},
  };
  for (auto const* curvature : {"bounded", "newton", "halley"}) {
    Args args{{"curvature", curvature}, {"tweedie_variance_power", "1.2"}};
    cases.push_back({"count:poisson", Labels::kCounts, args});
    cases.push_back({"reg:tweedie", Labels::kCounts, args});
    cases.push_back({"reg:gamma", Labels::kPositive, args});
  }
  for (auto const* noise : {"normal", "logistic", "extreme"}) {
    Args args{{"aft_loss_distribution", noise}, {"aft_loss_distribution_scale", "1.5"}};
    cases.push_back({"survival:aft", Labels::kIntervals, args, 1});
  }
  return cases;
}

/** @brief `Loss::Evaluate` for arrays on the host, which have a row for each label. */
double Evaluate(Context const* ctx, Loss const& loss, MetaInfo const& info, LossPoint point,
                double* terms) {
  auto size = info.labels.Shape(0) * point.n_outputs;
  auto copy = [](auto const* values, std::size_t n) {
    return std::vector(values, values + (values ? n : 0));
  };
  HostDeviceVector<float> const start{copy(point.start, size)};
  HostDeviceVector<float> const direction{copy(point.direction, size)};
  HostDeviceVector<std::size_t> const rows{copy(point.rows, point.n_rows)};
  point.start = common::ForReading(ctx, start);
  point.direction = point.direction ? common::ForReading(ctx, direction) : nullptr;
  point.rows = point.rows ? common::ForReading(ctx, rows) : nullptr;

  auto width = loss.Shape().terms == LossTerms::kElements ? point.n_outputs : 1;
  HostDeviceVector<double> out;
  auto total = loss.Evaluate(ctx, info, point,
                             terms ? common::ForWriting(ctx, &out, point.n_rows * width) : nullptr);
  std::copy(out.ConstHostVector().cbegin(), out.ConstHostVector().cend(), terms);
  return total;
}

/** @brief An objective with random data and margins. */
class Sample {
 public:
  Sample(Context const* ctx, Case const& c)
      : ctx_{ctx}, n_outputs_{c.n_outputs}, objective_{ObjFunction::Create(c.name, ctx)} {
    objective_->Configure(c.args);
    loss = objective_->Traits().loss;
    info_.num_row_ = kRows;
    info_.labels.Reshape(kRows, c.several_targets ? c.n_outputs : 1);
    for (auto& label : info_.labels.Data()->HostVector()) {
      label = this->DrawLabel(c);
    }
    for (std::size_t row = 0; row < kRows; ++row) {
      info_.weights_.HostVector().push_back(row % 7 == 0 ? 0.0f : this->Uniform(0.5, 2));
      auto time = info_.labels.HostView()(row, 0);
      info_.labels_lower_bound_.HostVector().push_back(row % 4 == 1 ? 0.0f : time);
      info_.labels_upper_bound_.HostVector().push_back(
          row % 4 == 2 ? kInf : time * (row % 4 == 3 ? 2 : 1));
    }
    margins = this->Draw(-0.8, 2);
  }

  Floats Draw(float low, float high) {
    Floats values(kRows * n_outputs_);
    std::generate(values.begin(), values.end(), [&] { return this->Uniform(low, high); });
    return values;
  }

  std::vector<GradientPair> Gradient() {
    linalg::Matrix<GradientPair> gpair;
    objective_->GetGradient(HostDeviceVector<float>{margins}, info_, 0, &gpair);
    return gpair.Data()->ConstHostVector();
  }

  [[nodiscard]] LossPoint Point(float const* direction = nullptr, double scale = 0) const {
    return {margins.data(), kRows, n_outputs_, direction, scale};
  }
  double At(LossPoint const& point, double* terms = nullptr) const {
    return Evaluate(ctx_, *loss, info_, point, terms);
  }
  void Smooth() {
    HostDeviceVector<float> const start{margins};
    loss = loss->Smoothed(ctx_, info_, {common::ForReading(ctx_, start), kRows, n_outputs_});
  }

  LossPtr loss;
  Floats margins;

 private:
  float Uniform(float low, float high) {
    return std::uniform_real_distribution<float>{low, high}(rng_);
  }
  float DrawLabel(Case const& c) {
    switch (c.labels) {
      case Labels::kReal:
        return this->Uniform(-3, 3);
      case Labels::kCounts:
        return rng_() % 4;
      case Labels::kBinary:
        return rng_() % 2;
      case Labels::kClasses:
        return rng_() % c.n_outputs;
      case Labels::kSignedTimes:
        return static_cast<float>(rng_() % 30) - 10;
      default:
        return this->Uniform(0.3, 5);
    }
  }

  Context const* ctx_;
  std::size_t n_outputs_;
  std::unique_ptr<ObjFunction> objective_;
  MetaInfo info_;
  std::mt19937 rng_{0};
};
}  // namespace

class LossBattery : public BackendTest {
 protected:
  template <typename Fn>
  void ForEachCase(Fn fn) {
    for (auto const& c : Cases()) {
      SCOPED_TRACE(c.name + " " + ::testing::PrintToString(c.args));
      Sample sample{&ctx_, c};
      ASSERT_TRUE(sample.loss);
      fn(sample);
    }
  }
};
XGBOOST_TEST_ON_ALL_BACKENDS(LossBattery);

TEST(LossCases, CoverEveryObjectiveButRanking) {
  auto cases = Cases();
  for (auto const& name : dmlc::Registry<ObjFunctionReg>::ListAllNames()) {
    auto listed = std::any_of(cases.cbegin(), cases.cend(), [&](auto c) { return c.name == name; });
    auto exempt = name.rfind("rank:", 0) == 0 || name.rfind("test:", 0) == 0;
    EXPECT_NE(listed, exempt) << name;
  }
}

TEST_P(LossBattery, TheGradientIsItsDerivative) {
  ForEachCase([](Sample& sample) {
    if (sample.loss->Shape().is_smoothed) {
      sample.Smooth();
    }
    auto pairs = sample.Gradient();
    for (std::size_t i = 0; i < pairs.size(); i += 5) {
      Floats unit(pairs.size());
      unit[i] = 1;
      auto rise =
          sample.At(sample.Point(unit.data(), 1e-5)) - sample.At(sample.Point(unit.data(), -1e-5));
      auto grad = pairs[i].GetGrad();
      ASSERT_NEAR(rise / 2e-5, grad, 1e-5 * (1 + std::abs(grad))) << "element " << i;
    }
  });
}

TEST_P(LossBattery, ItIsConvexIfItSaysSo) {
  ForEachCase([](Sample& sample) {
    for (int trial = 0; trial < 20 && sample.loss->Shape().convex; ++trial) {
      auto direction = sample.Draw(-4, 4);
      auto at = [&](double scale) { return sample.At(sample.Point(direction.data(), scale)); };
      ASSERT_LE(at(0.5), (at(0) + at(1)) / 2);
    }
  });
}

TEST_P(LossBattery, ItsCurvatureBoundHoldsForEachRow) {
  ForEachCase([](Sample& sample) {
    auto bound = sample.loss->Shape().bound;
    if (!bound) {
      return;
    }
    auto pairs = sample.Gradient();
    auto n_outputs = pairs.size() / kRows;
    for (float size : {0.1f, 1.0f, 5.0f}) {
      auto direction = sample.Draw(-size, size);
      for (std::size_t row = 0; row < kRows; ++row) {
        double allowed = 0;
        for (auto i = row * n_outputs; i < (row + 1) * n_outputs; ++i) {
          double d = direction[i];
          auto x = bound->growth * std::abs(d);
          auto psi = x == 0 ? 0.5 : (std::expm1(x) - x) / (x * x);
          allowed += pairs[i].GetGrad() * d + bound->ratio * pairs[i].GetHess() * psi * d * d;
        }
        auto point = sample.Point(direction.data(), 1);
        point.rows = &row;
        point.n_rows = 1;
        auto after = sample.At(point);
        point.scale = 0;
        ASSERT_LE(after - sample.At(point), allowed + 1e-5 * (1 + std::abs(allowed))) << row;
      }
    }
  });
}

TEST_P(LossBattery, TermsAddUpAndDoNotDependOnTheOtherRows) {
  ForEachCase([](Sample& sample) {
    auto kind = sample.loss->Shape().terms;
    if (kind == LossTerms::kWhole) {
      return;
    }
    auto point = sample.Point();
    auto width = kind == LossTerms::kElements ? point.n_outputs : 1;
    std::vector<double> all(kRows * width);
    auto total = sample.At(point, all.data());
    EXPECT_NEAR(std::accumulate(all.cbegin(), all.cend(), 0.0), total, 1e-12 * std::abs(total));

    std::vector<std::size_t> const rows{150, 3, 130};
    point.rows = rows.data();
    point.n_rows = rows.size();
    std::vector<double> some(rows.size() * width);
    sample.At(point, some.data());
    for (std::size_t i = 0; i < some.size(); ++i) {
      EXPECT_EQ(some[i], all[rows[i / width] * width + i % width]);
    }
  });
}

TEST_P(LossBattery, AWildStepIsNeverADescent) {
  ForEachCase([](Sample& sample) {
    auto direction = sample.Draw(-1, 1);
    auto start = sample.At(sample.Point());
    for (double scale : {50.0, 1e3, 1e30}) {
      EXPECT_GT(sample.At(sample.Point(direction.data(), scale)), start) << scale;
    }
  });
}

TEST_P(LossBattery, VectorCodeAgreesWithScalarCodeOverTheWholeRange) {
  // With a zero label the Poisson loss is exp(margin), and with a zero margin the squared log1p
  // loss is log(1 + label)^2 / 2.
  Floats values;
  SweepFloats(9973, [&](Floats const& chunk) {
    std::copy_if(chunk.cbegin(), chunk.cend(), std::back_inserter(values),
                 [](float value) { return std::isfinite(value); });
  });
  auto n = values.size();
  MetaInfo info;
  info.labels.Reshape(n, 1);
  std::vector<double> terms(n);
  std::unique_ptr<ObjFunction> poisson{ObjFunction::Create("count:poisson", &ctx_)};
  Evaluate(&ctx_, *poisson->Traits().loss, info, {values.data(), n, 1}, terms.data());
  for (std::size_t i = 0; i < n; ++i) {
    auto exact = std::exp(double{values[i]});
    ASSERT_TRUE(values[i] > 709 ? terms[i] > 1e307
                                : std::abs(terms[i] - exact) <= 1e-14 * exact + 1e-307)
        << values[i];
  }

  auto& labels = info.labels.Data()->HostVector();
  std::transform(values.cbegin(), values.cend(), labels.begin(),
                 [](float value) { return value > -1 ? value : 0; });
  Evaluate(&ctx_, *loss::SquaredLog1p(), info, {Floats(n).data(), n, 1}, terms.data());
  for (std::size_t i = 0; i < n; ++i) {
    auto exact = std::abs(std::log(1.0 + labels[i]));
    ASSERT_NEAR(std::sqrt(2 * terms[i]), exact, 1e-14 * exact) << labels[i];
  }
}

TEST(AftRowLoss, KeepsGrowingFarIntoEitherTail) {
  using namespace loss;  // NOLINT
  // With the time 1, z is minus the margin.
  EXPECT_NEAR(AftRowLoss<NormalNoise>(-100, 1, kInf, 1), 5005.5242086942, 1e-8);
  EXPECT_NEAR(AftRowLoss<NormalNoise>(100, 0, 1, 1), 5005.5242086942, 1e-8);
  EXPECT_NEAR(AftRowLoss<NormalNoise>(-100, 1, 2, 1), 5005.5242086942, 1e-8);
  EXPECT_NEAR(NormalNoise::Above(35 - 1e-12), NormalNoise::Above(35), 1e-9);
  EXPECT_DOUBLE_EQ(AftRowLoss<LogisticNoise>(-1000, 1, 1, 1), 1000);
  EXPECT_DOUBLE_EQ(AftRowLoss<LogisticNoise>(-1000, 1, 2, 1), 1000 + std::log(2.0));
  EXPECT_DOUBLE_EQ(AftRowLoss<ExtremeNoise>(1000, 0, 1, 1), 1000);
  EXPECT_DOUBLE_EQ(AftRowLoss<ExtremeNoise>(-10, 1, kInf, 1), std::exp(10.0));
}
}  // namespace xgboost::obj
