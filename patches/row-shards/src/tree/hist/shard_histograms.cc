/**
 * Copyright 2027, XGBoost Contributors
 * \file shard_histograms.cc
 * \brief Builds the histograms of nodes whose rows are in `RowShards`.
 */
#include "shard_histograms.h"

#include <algorithm>  // for fill, max, min

#include "../../common/threading_utils.h"  // for ParallelFor
#include "accumulate_simd.h"               // for AccumulateSimd
#include "histogram.h"                     // for AssignNodes

namespace xgboost::tree {
namespace {
/**
 * @brief Call `fn(job, columns, thread)` for each job, with ranges that cover the columns.
 *
 * A thread gets the same columns of every node, so that their bins stay in its own cache. A range
 * is short enough to be cleared, filled and subtracted in one visit.
 */
template <typename Fn>
void ForEachPart(std::size_t n_columns, std::size_t n_jobs, std::size_t n_threads, Fn fn) {
  constexpr std::size_t kMaxColumns = 32;
  auto n_parts =
      std::min(common::DivRoundUp(n_columns, kMaxColumns * n_threads) * n_threads, n_columns);
  common::ParallelFor(
      n_parts * n_jobs, n_threads, common::WithWorker([&](std::size_t task, common::Worker worker) {
        auto part = task / n_jobs;
        common::Range1d columns{part * n_columns / n_parts, (part + 1) * n_columns / n_parts};
        fn(task % n_jobs, columns, worker.Id());
      }));
}
}  // namespace

/** @brief Adds rows to cells. Those are the bins themselves, or the cells of bundles. */
class ShardHistograms::Accumulator {
 public:
  RowShards const& shards;
  GHistIndexMatrix const& page;
  common::Span<GradientPair const> gpair;
  /** @brief It is null if each column is a single feature, and not a bundle. */
  FeatureBundles const* bundles;
  /** @brief Where each column's cells start, followed by the total number of cells. */
  std::vector<std::uint32_t> const& first_cells{bundles ? bundles->FirstCells() : page.cut.Ptrs()};

  [[nodiscard]] std::size_t NumColumns() const { return first_cells.size() - 1; }
  /** @brief Whether some columns can be added without the rest. Sparse rows are added whole. */
  [[nodiscard]] bool IsDense() const { return bundles || page.IsDense(); }

  void Clear(common::Range1d columns, GradientPairPrecise* cells) const {
    std::fill(cells + first_cells[columns.begin()], cells + first_cells[columns.end()],
              GradientPairPrecise{});
  }

  void Add(bst_node_t nidx, std::size_t shard, common::Range1d columns,
           GradientPairPrecise* cells) const {
    auto rows = shards.Rows(nidx, shard);
    auto first = shards.FirstRow(shard);
    RowBatch batch{rows.data(), rows.size(), reinterpret_cast<float const*>(gpair.data() + first),
                   reinterpret_cast<double*>(cells)};
    common::simd::Dispatch([&](auto isa) {
      using Kernels = AccumulateSimd<isa>;
      auto dense = [&](auto const* codes) {
        Kernels::Dense(batch, codes + first * this->NumColumns(), this->NumColumns(),
                       first_cells.data(), columns.begin(), columns.end());
      };
      if (bundles) {
        std::visit([&](auto const& codes) { dense(codes.data()); }, bundles->Rows());
      } else if (page.IsDense()) {
        common::DispatchBinType(page.index.GetBinTypeSize(),
                                [&](auto type) { dense(page.index.data<decltype(type)>()); });
      } else {
        Kernels::Sparse(batch, page.index.data<std::uint32_t>(), &page.row_ptr[first]);
      }
    });
  }

  /**
   * @brief Turn finished cells into the job's histogram, and subtract that from any sibling.
   *
   * Without bundles, `cells` is the job's histogram already.
   */
  void Finish(Job const& job, common::Range1d columns, GradientPairPrecise* cells) const {
    for (auto i = columns.begin(); bundles && i < columns.end(); ++i) {
      bundles->Spread(i, cells + first_cells[i], job.histogram, job.sibling);
    }
    if (!bundles && !job.sibling.empty()) {
      common::SubtractionHist(job.sibling, job.sibling, job.histogram, first_cells[columns.begin()],
                              first_cells[columns.end()]);
    }
  }
};

void ShardHistograms::ByShards(Accumulator const& add, std::vector<Job> const& jobs,
                               std::size_t n_threads) {
  std::size_t n_cells = add.first_cells.back();
  std::size_t n_in_place = add.bundles ? 0 : 1;
  scratch_.resize(std::max(scratch_.size(), (n_threads - n_in_place) * jobs.size() * n_cells));
  auto cells = [&](std::size_t thread, std::size_t job) {
    return thread < n_in_place
               ? jobs[job].histogram
               : common::Span{scratch_}.subspan(
                     ((thread - n_in_place) * jobs.size() + job) * n_cells, n_cells);
  };
  common::ParallelFor(n_threads, n_threads, [&](std::size_t thread) {
    common::Range1d all{0, add.NumColumns()};
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      add.Clear(all, cells(thread, job).data());
    }
    auto n_shards = add.shards.NumShards();
    for (auto shard = thread * n_shards / n_threads; shard < (thread + 1) * n_shards / n_threads;
         ++shard) {
      for (std::size_t job = 0; job < jobs.size(); ++job) {
        add.Add(jobs[job].nidx, shard, all, cells(thread, job).data());
      }
    }
  });
  ForEachPart(add.NumColumns(), jobs.size(), n_threads, [&](auto job, auto columns, auto) {
    for (std::size_t thread = 1; thread < n_threads; ++thread) {
      common::IncrementHist(cells(0, job), cells(thread, job), add.first_cells[columns.begin()],
                            add.first_cells[columns.end()]);
    }
    add.Finish(jobs[job], columns, cells(0, job).data());
  });
}

void ShardHistograms::ByNodes(Accumulator const& add, std::vector<Job> const& jobs,
                              std::size_t n_threads) {
  std::size_t n_cells = add.bundles ? add.first_cells.back() : 0;
  scratch_.resize(std::max(scratch_.size(), n_threads * n_cells));
  auto build = [&](std::size_t job, common::Range1d columns, std::size_t thread) {
    auto* cells = add.bundles ? scratch_.data() + thread * n_cells : jobs[job].histogram.data();
    add.Clear(columns, cells);
    for (std::size_t shard = 0; shard < add.shards.NumShards(); ++shard) {
      add.Add(jobs[job].nidx, shard, columns, cells);
    }
    add.Finish(jobs[job], columns, cells);
  };
  if (add.IsDense()) {
    return ForEachPart(add.NumColumns(), jobs.size(), n_threads, build);
  }
  // A node's result is the same on any thread, so they can be handed out as threads come free.
  common::ParallelFor(jobs.size(), n_threads, common::Sched::Dyn(), [&](std::size_t job) {
    build(job, common::Range1d{0, add.NumColumns()}, 0);
  });
}

void ShardHistograms::Build(RowShards const& shards, common::Span<GradientPair const> gpair,
                            std::vector<Job> const& jobs) {
  double n_rows = 0;
  for (auto const& job : jobs) {
    n_rows += shards.NumRows(job.nidx);
  }
  n_rows /= jobs.size();
  auto const& page = shards.Page();
  Accumulator add{shards, page, gpair, bundles_.PayFor(n_rows) ? &bundles_ : nullptr};
  auto updates =
      n_rows * (add.IsDense() ? add.NumColumns() : 1.0 * page.row_ptr[page.Size()] / page.Size());
  auto n_sharing = std::min(n_threads_, shards.NumShards());
  // Clearing and merging a cell of a thread's own histogram costs about as much as one update, so
  // sharing by shards needs many updates for each cell. A few nodes of sparse rows cannot be shared
  // in any other way, so they are shared by shards even with few.
  auto payback = !add.IsDense() && jobs.size() < 2 * n_threads_ ? 1.0 : 16.0;
  if (updates >= payback * n_sharing * add.first_cells.back() && 2 * n_sharing > n_threads_) {
    this->ByShards(add, jobs, n_sharing);
  } else {
    this->ByNodes(add, jobs, n_threads_);
  }
}

void ShardHistograms::BuildRoot(RowShards const& shards, common::Span<GradientPair const> gpair,
                                BoundedHistCollection* out) {
  n_threads_ = ctx_->Threads();
  bundles_.Reset(ctx_, shards.Page());
  out->AllocateHistograms({RegTree::kRoot});
  this->Build(shards, gpair, {{RegTree::kRoot, (*out)[RegTree::kRoot], {}}});
}

void ShardHistograms::BuildChildren(RowShards* shards, ScalarTreeView const& tree,
                                    std::vector<CPUExpandEntry> const& parents,
                                    common::Span<GradientPair const> gpair,
                                    BoundedHistCollection* out) {
  std::vector<bst_node_t> split;
  for (auto const& parent : parents) {
    split.push_back(parent.nid);
  }
  shards->Partition(split);

  std::vector<bst_node_t> built(parents.size());
  std::vector<bst_node_t> siblings(parents.size());
  AssignNodes(tree, parents, built, siblings);
  if (!out->CanHost(built, {})) {
    out->Clear(true);
  }
  std::vector<bool> inherits(parents.size());
  for (std::size_t i = 0; i < parents.size(); ++i) {
    inherits[i] = out->Reassign(parents[i].nid, siblings[i]);
    if (!inherits[i]) {  // The parent's histogram was dropped to save memory.
      built.push_back(siblings[i]);
    }
  }
  out->AllocateHistograms(built);

  std::vector<Job> jobs;
  for (std::size_t i = 0; i < built.size(); ++i) {
    auto subtract = i < parents.size() && inherits[i];
    jobs.push_back(
        {built[i], (*out)[built[i]], subtract ? (*out)[siblings[i]] : common::GHistRow{}});
  }
  this->Build(*shards, gpair, jobs);
}
}  // namespace xgboost::tree
