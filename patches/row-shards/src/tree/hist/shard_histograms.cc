/**
 * Copyright 2027, XGBoost Contributors
 * \file shard_histograms.cc
 * \brief Builds the histograms of nodes whose rows are in `RowShards`.
 */
#include "shard_histograms.h"

#include <algorithm>  // for fill, fill_n, max, min

#include "../../common/threading_utils.h"  // for ParallelFor
#include "accumulate_simd.h"               // for AccumulateSimd
#include "histogram.h"                     // for AssignNodes

namespace xgboost::tree {
namespace {
/**
 * @brief Call `fn(job, features)` for each job and each of some ranges that cover the features.
 *
 * A thread gets the same features of every node, so that their bins stay in its own cache. A range
 * is short enough to be cleared, filled and subtracted in one visit.
 */
template <typename Fn>
void ForEachPart(std::size_t n_features, std::size_t n_jobs, std::size_t n_threads, Fn fn) {
  constexpr std::size_t kMaxFeatures = 32;
  auto n_parts =
      std::min(common::DivRoundUp(n_features, kMaxFeatures * n_threads) * n_threads, n_features);
  common::ParallelFor(n_parts * n_jobs, n_threads, [&](std::size_t task) {
    auto part = task / n_jobs;
    fn(task % n_jobs,
       common::Range1d{part * n_features / n_parts, (part + 1) * n_features / n_parts});
  });
}
}  // namespace

class ShardHistograms::Accumulator {
 public:
  RowShards const& shards;
  GHistIndexMatrix const& page;
  common::Span<GradientPair const> gpair;

  struct Bins {
    std::size_t begin, end;
  };
  [[nodiscard]] Bins BinsOf(common::Range1d features) const {
    return {page.cut.Ptrs()[features.begin()], page.cut.Ptrs()[features.end()]};
  }

  /** @brief Add a node's rows in one shard. With missing values, that is all of the features. */
  void operator()(bst_node_t nidx, std::size_t shard, common::Range1d features,
                  GradientPairPrecise* histogram) const {
    auto rows = shards.Rows(nidx, shard);
    auto first = shards.FirstRow(shard);
    RowBatch batch{rows.data(), rows.size(), reinterpret_cast<float const*>(gpair.data() + first),
                   reinterpret_cast<double*>(histogram)};
    common::simd::Dispatch([&](auto isa) {
      using Kernels = AccumulateSimd<isa>;
      if (!page.IsDense()) {
        return Kernels::Sparse(batch, page.index.data<std::uint32_t>(), &page.row_ptr[first]);
      }
      common::DispatchBinType(page.index.GetBinTypeSize(), [&](auto type) {
        auto const& first_bins = page.cut.Ptrs();
        auto n_features = first_bins.size() - 1;
        Kernels::Dense(batch, page.index.data<decltype(type)>() + first * n_features, n_features,
                       first_bins.data(), features.begin(), features.end());
      });
    });
  }
};

void ShardHistograms::ByShards(Accumulator const& add, std::vector<Job> const& jobs,
                               std::size_t n_threads) {
  std::size_t n_bins = add.page.cut.TotalBins();
  of_other_threads_.resize(
      std::max(of_other_threads_.size(), (n_threads - 1) * jobs.size() * n_bins));
  auto histogram = [&](std::size_t thread, std::size_t job) {
    return thread == 0 ? jobs[job].histogram
                       : common::Span{of_other_threads_}.subspan(
                             ((thread - 1) * jobs.size() + job) * n_bins, n_bins);
  };
  common::ParallelFor(n_threads, n_threads, [&](std::size_t thread) {
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      std::fill_n(histogram(thread, job).data(), n_bins, GradientPairPrecise{});
    }
    auto n_shards = add.shards.NumShards();
    for (auto shard = thread * n_shards / n_threads; shard < (thread + 1) * n_shards / n_threads;
         ++shard) {
      for (std::size_t job = 0; job < jobs.size(); ++job) {
        add(jobs[job].nidx, shard, {0, add.page.Features()}, histogram(thread, job).data());
      }
    }
  });
  ForEachPart(add.page.Features(), jobs.size(), n_threads, [&](std::size_t job, auto features) {
    auto [nidx, total, sibling] = jobs[job];
    auto bins = add.BinsOf(features);
    for (std::size_t thread = 1; thread < n_threads; ++thread) {
      common::IncrementHist(total, histogram(thread, job), bins.begin, bins.end);
    }
    if (!sibling.empty()) {
      common::SubtractionHist(sibling, sibling, total, bins.begin, bins.end);
    }
  });
}

void ShardHistograms::ByNodes(Accumulator const& add, std::vector<Job> const& jobs,
                              std::size_t n_threads) {
  auto build = [&](std::size_t job, common::Range1d features) {
    auto [nidx, histogram, sibling] = jobs[job];
    auto bins = add.BinsOf(features);
    std::fill(histogram.data() + bins.begin, histogram.data() + bins.end, GradientPairPrecise{});
    for (std::size_t shard = 0; shard < add.shards.NumShards(); ++shard) {
      add(nidx, shard, features, histogram.data());
    }
    if (!sibling.empty()) {
      common::SubtractionHist(sibling, sibling, histogram, bins.begin, bins.end);
    }
  };
  if (add.page.IsDense()) {
    return ForEachPart(add.page.Features(), jobs.size(), n_threads, build);
  }
  // A node's result is the same on any thread, so they can be handed out as threads come free.
  common::ParallelFor(jobs.size(), n_threads, common::Sched::Dyn(), [&](std::size_t job) {
    build(job, common::Range1d{0, add.page.Features()});
  });
}

void ShardHistograms::Build(RowShards const& shards, common::Span<GradientPair const> gpair,
                            std::vector<Job> const& jobs) {
  Accumulator add{shards, shards.Page(), gpair};
  double n_rows = 0;
  for (auto const& job : jobs) {
    n_rows += shards.NumRows(job.nidx);
  }
  auto updates = n_rows / add.page.Size() * add.page.row_ptr[add.page.Size()];
  std::size_t n_threads = ctx_->Threads();
  auto n_sharing = std::min(n_threads, shards.NumShards());
  // A bin in a thread's own histogram costs about one update. Rows that cannot be cut into
  // features have no other way to share a few nodes, so they put up with more of that.
  auto payback = !add.page.IsDense() && jobs.size() < 2 * n_threads ? 1.0 : 16.0;
  if (updates >= payback * n_sharing * jobs.size() * add.page.cut.TotalBins() &&
      2 * n_sharing > n_threads) {
    this->ByShards(add, jobs, n_sharing);
  } else {
    this->ByNodes(add, jobs, n_threads);
  }
}

void ShardHistograms::BuildRoot(RowShards const& shards, common::Span<GradientPair const> gpair,
                                BoundedHistCollection* out) {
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
    if (!inherits[i]) {  // The parent's was dropped to save memory.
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
