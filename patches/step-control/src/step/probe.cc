/**
 * Copyright 2027, XGBoost Contributors
 * \file probe.cc
 * \brief Measures the objective along a round.
 */
#include "probe.h"

#include <algorithm>  // for count
#include <cmath>      // for isfinite
#include <numeric>    // for iota
#include <utility>    // for exchange, move

#include "../common/simd_blocks.h"      // for ThreadsFor
#include "../common/threading_utils.h"  // for ParallelForBlock
#include "global_sum.h"                 // for GlobalSum

namespace xgboost::step {
Probe::Probe(Problem const& problem, Round const& round, bool by_leaf, ProbeBuffers* buffers)
    : problem_{problem}, buffers_{buffers}, start_{problem.PointAt(round.Before())} {
  round.Direction(&buffers->direction);
  direction_ = buffers->direction.ConstHostPointer();
  if (by_leaf) {
    n_parts_ = round.FirstNode(round.NumGroups());
    for (std::size_t k = 0; k < start_.n_outputs; ++k) {
      auto group = round.NumGroups() == 1 ? 0 : k;
      leaves_.emplace_back(round.Positions(group).data(), round.FirstNode(group));
    }
  }
}

template <typename Term>
PerPart Probe::Sum(obj::LossPoint const& point, std::size_t n_terms, Term term) const {
  auto n_threads = common::simd::ThreadsFor(problem_.Ctx(), point.n_rows * n_terms);
  std::vector<PerPart> partials(n_threads);
  common::ParallelForBlock(
      point.n_rows, n_threads, common::WithWorker([&](auto block, common::Worker worker) {
        PerPart sums(n_parts_);
        for (std::size_t k = 0; k < n_terms; ++k) {
          if (n_parts_ == 1) {  // A sum in a register is twice as fast as one in memory.
            double sum = 0;
            for (auto i = block.begin(); i < block.end(); ++i) {
              sum += term(i, k);
            }
            sums.front() += sum;
          } else {
            for (auto i = block.begin(); i < block.end(); ++i) {
              sums[this->Part(point.Row(i), k)] += term(i, k);
            }
          }
        }
        auto& partial = partials[worker.Id()];
        partial.resize(n_parts_);
        std::transform(sums.cbegin(), sums.cend(), partial.cbegin(), partial.begin(), std::plus{});
      }));
  PerPart totals(n_parts_);
  for (auto const& partial : partials) {
    std::transform(partial.cbegin(), partial.cend(), totals.cbegin(), totals.begin(), std::plus{});
  }
  return GlobalSum(problem_.Ctx(), std::move(totals));
}

template <typename Finish>
float const* Probe::Scaled(obj::LossPoint const& point, PerPart const& factors, Finish finish) {
  auto n_outputs = start_.n_outputs;
  buffers_->scaled.Resize(start_.n_rows * n_outputs);
  auto* out = buffers_->scaled.HostPointer();
  auto n_threads = common::simd::ThreadsFor(problem_.Ctx(), point.n_rows * n_outputs);
  common::ParallelForBlock(point.n_rows, n_threads, [&](auto block) {
    for (std::size_t k = 0; k < n_outputs; ++k) {
      for (auto j = block.begin(); j < block.end(); ++j) {
        auto row = point.Row(j);
        auto i = row * n_outputs + k;
        out[i] = finish(i, static_cast<float>(factors[this->Part(row, k)] * direction_[i]));
      }
    }
  });
  return out;
}

PerPart Probe::Slopes(linalg::Matrix<GradientPair> const& gpair) const {
  auto const* pairs = gpair.Data()->ConstHostPointer();
  auto const* direction = direction_;
  auto n_outputs = start_.n_outputs;
  return this->Sum(start_, n_outputs, [=](std::size_t row, std::size_t k) {
    auto i = row * n_outputs + k;
    return static_cast<double>(pairs[i].GetGrad()) * direction[i];
  });
}

PerPart Probe::Losses(obj::Loss const& loss, obj::LossPoint const& point) {
  auto const* ctx = problem_.Ctx();
  if (n_parts_ == 1) {
    return {GlobalSum(ctx, loss.Evaluate(ctx, problem_.Info(), point, nullptr))};
  }
  auto n_terms = loss.Traits().terms == obj::LossTerms::kElements ? point.n_outputs : 1;
  buffers_->terms.resize(start_.n_rows * n_terms);
  auto* terms = buffers_->terms.data();
  loss.Evaluate(ctx, problem_.Info(), point, terms);
  return this->Sum(point, n_terms, [=](auto i, auto k) { return terms[i * n_terms + k]; });
}

PerPart Probe::RowLosses(Evaluation const& at) const {
  auto const* losses = at.row_losses.value().data();
  return this->Sum(start_, 1, [=](std::size_t row, std::size_t) { return losses[row]; });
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
  if (n_parts_ == 1) {
    point.direction = direction_;
    point.scale = factors.front();
    return this->Losses(*loss, point);
  }

  this->Narrow(open);
  point.rows = narrowed_ ? buffers_->rows.data() : nullptr;
  point.n_rows = narrowed_ ? buffers_->rows.size() : start_.n_rows;
  point.direction = this->Scaled(point, factors, [](std::size_t, float step) { return step; });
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
      keep |= is_open[this->Part(row, k)];
    }
    rows[n_kept] = row;
    n_kept += keep;
  }
  rows.resize(n_kept);
}

Evaluation const& Probe::CallAt(PerPart const& factors) {
  this->Scaled(start_, factors, [&](std::size_t i, float step) { return start_.start[i] + step; });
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
