/**
 * Copyright 2027, XGBoost Contributors
 * \file cox_likelihood.cc
 * \brief Cox's partial likelihood, shared by the objective and its metric.
 */
#include "cox_likelihood.h"

#include <algorithm>  // for max
#include <cmath>      // for abs, exp, log
#include <limits>     // for numeric_limits

#include "../common/optional_weight.h"  // for OptionalWeights
#include "../common/threading_utils.h"  // for ParallelFor
#include "xgboost/logging.h"            // for CHECK_EQ

namespace xgboost::obj {
namespace {
constexpr double kLowest = std::numeric_limits<float>::lowest();

struct Subject {
  double margin;
  float label;
  float weight;
};
}  // namespace

CoxLikelihood::CoxLikelihood(Context const* ctx, MetaInfo const& info,
                             std::vector<double> const& margins)
    : order_{info.LabelAbsSort(ctx)}, rows_(margins.size(), {0.0, 0.0f, 1.0f}) {
  auto n_rows = margins.size();
  auto labels = info.labels.Data()->ConstHostSpan();
  common::OptionalWeights weights{info.weights_.ConstHostSpan()};
  CHECK_EQ(labels.size(), n_rows) << "Cox regression needs one label for each prediction.";
  CHECK(weights.Empty() || weights.Size() == n_rows)
      << "Number of weights should be equal to number of data points.";

  auto offsets = info.base_margin_.Data()->ConstHostSpan();
  for (std::size_t row = 0; row < offsets.size() && row < n_rows; ++row) {
    if (offsets[row] < kLowest && labels[row] > 0 && weights[row] != 0) {
      LOG(FATAL) << "`base_margin` is -inf at row " << row
                 << ", which means no hazard, but the row has an event.";
    }
  }

  // The scattered reads are the slow part, and the only one that threads can share.
  std::vector<Subject> subjects(n_rows);
  common::ParallelFor(n_rows, ctx->Threads(), [&](std::size_t i) {
    auto row = order_[i];
    subjects[i] = {std::max(margins[row], kLowest), labels[row], weights[row]};
  });

  sets_.reserve(n_rows);
  RiskSet set{n_rows, kLowest, 0.0, 0.0};
  while (set.end != 0) {
    auto time = std::abs(subjects[set.end - 1].label);
    auto begin = set.end;
    for (; begin != 0 && std::abs(subjects[begin - 1].label) == time; --begin) {
      if (auto const& next = subjects[begin - 1]; next.weight != 0 && next.margin > set.shift) {
        set.sum *= std::exp(set.shift - next.margin);
        set.shift = next.margin;
      }
    }
    for (auto i = begin; i < set.end; ++i) {
      if (auto [margin, label, weight] = subjects[i]; weight != 0) {
        rows_[i] = {weight * std::exp(margin - set.shift), label > 0 ? weight : 0.0f,
                    std::max(weight, 1.0f)};
        set.sum += rows_[i].hazard;
        set.events += rows_[i].event_weight;
        event_term_ += rows_[i].event_weight * (set.shift - margin);
      }
    }
    sets_.push_back(set);
    set.end = begin;
    set.events = 0;
  }
}

double CoxLikelihood::Loss() const {
  auto loss = event_term_;
  for (auto const& set : sets_) {
    loss += set.events == 0 ? 0.0 : set.events * std::log(set.sum);
  }
  return loss;
}

double CoxLikelihood::MeanLoss() const {
  double events = 0;
  for (auto const& set : sets_) {
    events += set.events;
  }
  return events == 0 ? 0.0 : this->Loss() / events;
}

void CoxLikelihood::Gradient(common::Span<GradientPair> out) const {
  // The sums of D / S and D / S^2 so far, relative to `shift`, which only falls as time goes on.
  double first = 0;
  double second = 0;
  auto shift = sets_.empty() ? 0.0 : sets_.back().shift;
  std::size_t i = 0;
  for (auto set = sets_.crbegin(); set != sets_.crend(); ++set) {
    if (set->shift != shift) {
      auto factor = std::exp(set->shift - shift);
      first *= factor;
      second *= factor * factor;
      shift = set->shift;
    }
    if (set->events != 0) {
      auto inverse = 1.0 / set->sum;
      first += set->events * inverse;
      second += set->events * inverse * inverse;
    }
    for (; i < set->end; ++i) {
      auto [hazard, event_weight, copies] = rows_[i];
      auto expected = hazard * first;
      auto hess = std::max(expected - hazard * hazard * second / copies, 0.0);
      out[order_[i]] = {static_cast<float>(expected - event_weight), static_cast<float>(hess)};
    }
  }
}
}  // namespace xgboost::obj
