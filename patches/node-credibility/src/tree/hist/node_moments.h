/**
 * Copyright 2027, XGBoost Contributors
 * \file node_moments.h
 * \brief The sums over a node's rows that tell how noisy they are.
 */
#ifndef XGBOOST_TREE_HIST_NODE_MOMENTS_H_
#define XGBOOST_TREE_HIST_NODE_MOMENTS_H_

#include <algorithm>   // for max
#include <cstddef>     // for size_t
#include <functional>  // for function
#include <vector>      // for vector

#include "xgboost/base.h"  // for GradientPair, bst_node_t
#include "xgboost/span.h"  // for Span

namespace xgboost::tree {
struct NodeMoments {
  /** @brief The number of rows that have any curvature. One that is sampled out has none. */
  double rows{0.0};
  double g2{0.0};
  double gh{0.0};
  double h2{0.0};

  template <typename Row>
  [[nodiscard]] static NodeMoments Of(common::Span<Row const> rows, GradientPair const* gpair) {
    NodeMoments sum;
    std::size_t n_curved = 0;
    for (auto const *row = rows.data(), *end = row + rows.size(); row != end; ++row) {
      double g = gpair[*row].GetGrad(), h = gpair[*row].GetHess();
      n_curved += h > 0;
      sum.g2 += g * g;
      sum.gh += g * h;
      sum.h2 += h * h;
    }
    sum.rows = n_curved;
    return sum;
  }
  NodeMoments operator+(NodeMoments const& that) const {
    return {rows + that.rows, g2 + that.g2, gh + that.gh, h2 + that.h2};
  }
  NodeMoments operator-(NodeMoments const& that) const {
    return {rows - that.rows, g2 - that.g2, gh - that.gh, h2 - that.h2};
  }

  /** @brief The sum of (g - h G / H)^2 over H, which is what a step of the whole node leaves. */
  [[nodiscard]] double Dispersion(GradientPairPrecise const& sum) const {
    // If all rows want the same step, the three terms cancel, and only rounding is left.
    constexpr double kRounding = 1e-9;
    auto mean = sum.GetGrad() / sum.GetHess();
    return std::max({g2 - mean * (2 * gh - mean * h2), kRounding * g2, 0.0}) / sum.GetHess();
  }
};

/** @brief This worker's rows of each node, in blocks that can be summed side by side. */
struct NodeRows {
  std::size_t n_blocks;
  std::function<NodeMoments(bst_node_t nidx, std::size_t block)> sum;
};

/** @brief The rows in an updater's partitioners, of which there is one for each page. */
template <typename Partitioner>
NodeRows RowsOf(std::vector<Partitioner> const& pages, common::Span<GradientPair const> gpair) {
  constexpr std::size_t kBlocks = 16;  // It is fixed, so that the threads do not change the sums.
  return {kBlocks * pages.size(), [&pages, gpair](bst_node_t nidx, std::size_t block) {
            auto const& rows = pages[block / kBlocks][nidx];
            auto start = [&](std::size_t i) { return rows.Size() * i / kBlocks; };
            auto first = start(block % kBlocks);
            return NodeMoments::Of<bst_idx_t>(
                {rows.begin() + first, start(block % kBlocks + 1) - first}, gpair.data());
          }};
}
}  // namespace xgboost::tree

#endif  // XGBOOST_TREE_HIST_NODE_MOMENTS_H_
