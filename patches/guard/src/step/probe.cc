/**
 * Copyright 2027, XGBoost Contributors
 * \file probe.cc
 * \brief Measures the objective along a round.
 */
#include "probe.h"

#include <algorithm>  // for count
#include <numeric>    // for iota
#include <utility>    // for exchange

#include "../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../common/pass.h"                  // for RunPass
#include "../common/pass_by_part.h"          // for RunPassByPart
#include "passes.h"                          // for NumberLeaves, ScaleDirection

namespace xgboost::step {
using collective::SumOverWorkers;
using common::ForReading;
using common::ForWriting;

Probe::Probe(Problem const& problem, hooks::NewTrees const& trees, bool by_leaf,
             ProbeBuffers* buffers)
    : problem_{problem}, buffers_{buffers}, start_{problem.PointAt(trees.Before())} {
  auto const* ctx = this->Ctx();
  trees.Direction(&buffers->direction);
  direction_ = ForReading(ctx, buffers->direction);
  if (!by_leaf) {
    return;
  }
  auto n_groups = trees.NumGroups();
  auto* ids = ForWriting(ctx, &buffers->parts, start_.n_rows * n_groups);
  for (std::size_t group = 0; group < n_groups && start_.n_rows != 0; ++group) {
    auto first_node = static_cast<bst_node_t>(trees.FirstNode(group));
    common::RunPass(ctx, start_.n_rows,
                    pass::NumberLeaves{ForReading(ctx, trees.Positions(group)), first_node,
                                       ids + group, n_groups});
  }
  parts_ = {trees.FirstNode(n_groups), ids, n_groups};
}

template <typename Pass>
PerPart Probe::Sum(std::size_t n_rows, std::size_t n_columns, Pass const& pass) const {
  auto const* ctx = this->Ctx();
  return SumOverWorkers(ctx, common::RunPassByPart(ctx, n_rows, n_columns, parts_.count, pass));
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
  auto const* pairs = ForReading(this->Ctx(), *gpair.Data());
  return this->Sum(start_.n_rows, start_.n_outputs,
                   pass::SlopeByPart{parts_, start_.n_outputs, pairs, direction_});
}

PerPart Probe::SumRows(HostDeviceVector<double> const& values) const {
  return this->Sum(start_.n_rows, 1,
                   pass::StoredByPart{parts_, start_, 1, ForReading(this->Ctx(), values)});
}

PerPart Probe::Losses(obj::Loss const& loss, obj::LossPoint const& point) {
  auto const* ctx = this->Ctx();
  if (parts_.count == 1) {
    return {SumOverWorkers(ctx, loss.Evaluate(ctx, problem_.Info(), point, nullptr))};
  }
  auto n_terms = loss.Shape().terms == obj::LossTerms::kElements ? point.n_outputs : 1;
  auto* terms = ForWriting(ctx, &buffers_->terms, start_.n_rows * n_terms);
  loss.Evaluate(ctx, problem_.Info(), point, terms);
  return this->Sum(point.n_rows, n_terms, pass::StoredByPart{parts_, point, n_terms, terms});
}

PerPart Probe::LossesAtStart(obj::Loss const& loss) { return this->Losses(loss, start_); }

PerPart Probe::LossesAt(obj::Loss const& loss, PerPart const& factors,
                        std::vector<bool> const& open) {
  auto point = start_;
  if (parts_.count == 1) {
    point.direction = direction_;
    point.scale = factors.front();
    return this->Losses(loss, point);
  }

  if (!this->Ctx()->IsCUDA()) {
    this->Narrow(open);
  }
  point.rows = narrowed_ ? buffers_->rows.data() : nullptr;
  point.n_rows = narrowed_ ? buffers_->rows.size() : start_.n_rows;
  point.direction = this->Scaled(point, factors, nullptr);
  point.scale = 1.0;
  return this->Losses(loss, point);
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

Evaluation const& Probe::EvaluateAt(PerPart const& factors) {
  this->Scaled(start_, factors, start_.start);
  buffers_->trial.Clear();
  problem_.NeedGradient(buffers_->scaled, true, &buffers_->trial);
  return buffers_->trial;
}
}  // namespace xgboost::step
