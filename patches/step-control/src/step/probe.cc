/**
 * Copyright 2027, XGBoost Contributors
 * \file probe.cc
 * \brief Measures the objective along a round.
 */
#include "probe.h"

#include <algorithm>  // for count
#include <cmath>      // for isfinite
#include <numeric>    // for iota
#include <utility>    // for exchange

#include "../common/pass.h"  // for RunPass
#include "global_sum.h"      // for GlobalSum
#include "passes.h"          // for NumberLeaves, ScaleDirection

namespace xgboost::step {
using common::ForReading;
using common::ForWriting;

Probe::Probe(Problem const& problem, Round const& round, bool by_leaf, ProbeBuffers* buffers)
    : problem_{problem}, buffers_{buffers}, start_{problem.PointAt(round.Before())} {
  auto const* ctx = this->Ctx();
  round.Direction(&buffers->direction);
  direction_ = ForReading(ctx, buffers->direction);
  if (!by_leaf) {
    return;
  }
  auto n_groups = round.NumGroups();
  auto* ids = ForWriting(ctx, &buffers->parts, start_.n_rows * n_groups);
  for (std::size_t group = 0; group < n_groups && start_.n_rows != 0; ++group) {
    auto first_node = static_cast<bst_node_t>(round.FirstNode(group));
    common::RunPass(ctx, start_.n_rows,
                    pass::NumberLeaves{ForReading(ctx, round.Positions(group)), first_node,
                                       ids + group, n_groups});
  }
  parts_ = {round.FirstNode(n_groups), ids, n_groups};
}

template <typename Terms>
PerPart Probe::Sum(obj::LossPoint const& point, Terms const& terms) const {
  auto const* ctx = this->Ctx();
  return GlobalSum(ctx, common::DispatchKernel<SumByPartKernel<Terms>>(ctx, point, parts_, terms));
}

float const* Probe::Scaled(obj::LossPoint const& point, PerPart const& factors,
                           float const* origin) {
  auto const* ctx = this->Ctx();
  HostDeviceVector<double> const shared{factors};
  auto* out = ForWriting(ctx, &buffers_->scaled, start_.n_rows * start_.n_outputs);
  for (std::size_t k = 0; k < start_.n_outputs; ++k) {
    common::RunPass(
        ctx, point.n_rows,
        pass::ScaleDirection{point, k, parts_, ForReading(ctx, shared), direction_, origin, out});
  }
  return out;
}

PerPart Probe::Slopes(linalg::Matrix<GradientPair> const& gpair) const {
  return this->Sum(
      start_, SlopeTerms{start_.n_outputs, ForReading(this->Ctx(), *gpair.Data()), direction_});
}

PerPart Probe::Losses(obj::Loss const& loss, obj::LossPoint const& point) {
  auto const* ctx = this->Ctx();
  if (parts_.count == 1) {
    return {GlobalSum(ctx, loss.Evaluate(ctx, problem_.Info(), point, nullptr))};
  }
  auto n_terms = loss.Traits().terms == obj::LossTerms::kElements ? point.n_outputs : 1;
  auto* terms = ForWriting(ctx, &buffers_->terms, start_.n_rows * n_terms);
  loss.Evaluate(ctx, problem_.Info(), point, terms);
  return this->Sum(point, StoredTerms{n_terms, terms});
}

PerPart Probe::RowLosses(Evaluation const& at) const {
  return this->Sum(start_, StoredTerms{1, ForReading(this->Ctx(), at.row_losses.value())});
}

PerPart Probe::LossesAtStart(obj::Loss const* loss, Evaluation const& start) {
  return loss ? this->Losses(*loss, start_) : this->RowLosses(start);
}

PerPart Probe::LossesAt(obj::Loss const* loss, PerPart const& factors,
                        std::vector<bool> const& open) {
  if (!loss) {
    return this->AtEnd(this->CallAt(factors));
  }
  auto point = start_;
  if (parts_.count == 1) {
    point.direction = direction_;
    point.scale = factors.front();
    return this->Losses(*loss, point);
  }

  if (!this->Ctx()->IsCUDA()) {
    this->Narrow(open);
  }
  point.rows = narrowed_ ? buffers_->rows.data() : nullptr;
  point.n_rows = narrowed_ ? buffers_->rows.size() : start_.n_rows;
  point.direction = this->Scaled(point, factors, nullptr);
  point.scale = 1.0;
  return this->Losses(*loss, point);
}

void Probe::Narrow(std::vector<bool> const& open) {
  // Most leaves settle early, and later trials need only the rows of the others. Weeding out the
  // rest is itself a pass, so it waits until a third of the leaves have gone.
  std::size_t n_open = std::count(open.cbegin(), open.cend(), true);
  n_covered_ = std::max(n_covered_, n_open);
  if (3 * n_open > 2 * n_covered_) {
    return;
  }
  n_covered_ = n_open;
  auto& rows = buffers_->rows;
  if (!std::exchange(narrowed_, true)) {
    rows.resize(start_.n_rows);
    std::iota(rows.begin(), rows.end(), 0);
  }
  std::vector<char> is_open(open.cbegin(), open.cend());
  std::size_t n_kept = 0;
  for (auto row : rows) {
    char keep = 0;
    for (std::size_t k = 0; k < start_.n_outputs; ++k) {
      keep |= is_open[parts_(row, k)];
    }
    rows[n_kept] = row;
    n_kept += keep;
  }
  rows.resize(n_kept);
}

Evaluation const& Probe::CallAt(PerPart const& factors) {
  this->Scaled(start_, factors, start_.start);
  buffers_->trial.Clear();
  problem_.NeedGradient(buffers_->scaled, true, &buffers_->trial);
  return buffers_->trial;
}

PerPart Probe::SlopesAt(PerPart const& factors) { return this->AtEnd(this->CallAt(factors)); }

PerPart Probe::AtEnd(Evaluation const& end) const {
  auto values = end.row_losses ? this->RowLosses(end) : this->Slopes(end.gpair);
  for (auto& value : values) {
    value = std::isfinite(value) ? value : common::simd::kInf;
  }
  return values;
}
}  // namespace xgboost::step
