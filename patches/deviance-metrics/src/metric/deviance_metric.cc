/**
 * Copyright 2027, XGBoost Contributors
 * \file deviance_metric.cc
 * \brief The metrics `poisson-deviance` and `tweedie-deviance@p`.
 */
#include "deviance_metric.h"

#include <dmlc/registry.h>

#include <algorithm>  // for find_if
#include <array>      // for array
#include <cmath>      // for isnan
#include <locale>     // for locale
#include <sstream>    // for istringstream
#include <string>     // for string
#include <utility>    // for move

#include "power_variance_metric.h"  // for RegisterEval

namespace xgboost::metric {
DMLC_REGISTRY_FILE_TAG(deviance_metric);

namespace {
auto const kRegisterDeviance = power_variance::RegisterEval<EvalDeviance>();

class Deviance : public MetricNoCache {
 public:
  Deviance(std::string name, double power) : name_{std::move(name)}, eval_{power} {}

  [[nodiscard]] char const* Name() const override { return name_.c_str(); }

  double Eval(HostDeviceVector<float> const& preds, MetaInfo const& info) override {
    CHECK_EQ(preds.Size(), info.labels.Size())
        << "`" << name_ << "` needs one prediction for each label.";
    CheckRowWeights(info);
    auto local = common::DispatchKernel<DevianceEvalKernel>(ctx_, preds, info, eval_);
    std::array<double, 2> sums{local.Residue(), local.Weights()};
    collective::SafeColl(collective::GlobalSum(ctx_, linalg::MakeVec(sums.data(), sums.size())));
    if (std::isnan(sums[0])) {
      this->CheckLabels(info);
    }
    return sums[1] == 0 ? 0.0 : 2 * sums[0] / sums[1];
  }

 private:
  void CheckLabels(MetaInfo const& info) const {
    auto const& labels = info.labels.Data()->ConstHostVector();
    auto bad = std::find_if(labels.cbegin(), labels.cend(), [](float y) { return y < 0; });
    if (bad != labels.cend()) {
      LOG(FATAL) << "label must be nonnegative for `" << name_ << "`. Found "
                 << data::DescribeElement(info.labels, bad - labels.cbegin()) << ".";
    }
  }

  std::string name_;
  EvalDeviance eval_;
};

double ParsePower(std::string const& text) {
  std::istringstream is{text};
  is.imbue(std::locale::classic());
  double power = 0;
  if (!(is >> std::noskipws >> power && is.eof() && power >= 1 && power <= 2)) {
    LOG(FATAL) << "`tweedie-deviance@p` needs a variance power p in [1, 2]. Got `" << text << "`.";
  }
  return power;
}
}  // namespace

XGBOOST_REGISTER_METRIC(PoissonDeviance, "poisson-deviance")
    .describe("Mean deviance of Poisson regression.")
    .set_body([](char const* param) {
      CHECK(!param) << "`poisson-deviance` takes no parameter. See `tweedie-deviance@p`.";
      return new Deviance{"poisson-deviance", 1.0};
    });

XGBOOST_REGISTER_METRIC(TweedieDeviance, "tweedie-deviance")
    .describe("tweedie-deviance@p, the mean deviance at variance power p.")
    .set_body([](char const* param) {
      std::string text = param ? param : "";
      return new Deviance{"tweedie-deviance@" + text, ParsePower(text)};
    });
}  // namespace xgboost::metric
