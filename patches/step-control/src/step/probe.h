/**
 * Copyright 2027, XGBoost Contributors
 * \file probe.h
 * \brief Measures the objective along a round, without changing the round.
 */
#ifndef XGBOOST_STEP_PROBE_H_
#define XGBOOST_STEP_PROBE_H_

#include <cstddef>  // for size_t
#include <vector>   // for vector

#include "../tree/sample_position.h"  // for SamplePosition
#include "aicn.h"                     // for PerPart
#include "problem.h"                  // for Problem, Evaluation
#include "round.h"                    // for Round

namespace xgboost::step {
/** @brief Per-row memory, kept between rounds because fresh pages cost as much as a pass. */
struct ProbeBuffers {
  HostDeviceVector<float> direction;
  HostDeviceVector<float> scaled;
  std::vector<double> terms;
  std::vector<std::size_t> rows;
  Evaluation trial;
};

/**
 * @brief Cuts a round into parts, and reports on each over all workers.
 *
 * The only part is the whole round, or there is one for each node, of which the leaves matter.
 * One pass over the rows then tries a different factor for every leaf. Factors are relative to the
 * round as it was when the probe was made.
 */
class Probe {
 public:
  Probe(Problem const& problem, Round const& round, bool by_leaf, ProbeBuffers* buffers);

  [[nodiscard]] std::size_t NumParts() const { return n_parts_; }
  [[nodiscard]] std::size_t Part(std::size_t row, std::size_t output) const {
    if (n_parts_ == 1) {
      return 0;
    }
    return leaves_[output].second + tree::SamplePosition::Decode(leaves_[output].first[row]);
  }
  /** @brief <g, f>, for the direction f. */
  [[nodiscard]] PerPart Slopes(linalg::Matrix<GradientPair> const& gpair) const;
  /** @brief The loss before the round. `loss` is null for a custom objective, as below. */
  [[nodiscard]] PerPart LossesAtStart(obj::Loss const* loss, Evaluation const& start);
  /** @brief The losses of the open parts. A part that has closed must stay closed. */
  [[nodiscard]] PerPart LossesAt(obj::Loss const* loss, PerPart const& factors,
                                 std::vector<bool> const& open);
  /** @brief The slopes of a custom objective. */
  [[nodiscard]] PerPart SlopesAt(PerPart const& factors);
  /** @brief The losses of a custom objective or, without any, its slopes. +inf if not finite. */
  [[nodiscard]] PerPart AtEnd(Evaluation const& end) const;

 private:
  /** @brief Sum `term(i, k)` by part, for the point's i-th row and each k below `n_terms`. */
  template <typename Term>
  [[nodiscard]] PerPart Sum(obj::LossPoint const& point, std::size_t n_terms, Term term) const;
  [[nodiscard]] PerPart Losses(obj::Loss const& loss, obj::LossPoint const& point);
  [[nodiscard]] PerPart RowLosses(Evaluation const& at) const;
  /** @brief For the point's rows, write `finish(element, scaled step)` to the scaled buffer. */
  template <typename Finish>
  float const* Scaled(obj::LossPoint const& point, PerPart const& factors, Finish finish);
  void Narrow(std::vector<bool> const& open);
  Evaluation const& CallAt(PerPart const& factors);

  Problem const& problem_;
  ProbeBuffers* buffers_;
  obj::LossPoint start_;
  float const* direction_;
  /** @brief For each output, each row's leaf and the number of the tree's first node. */
  std::vector<std::pair<bst_node_t const*, std::size_t>> leaves_;
  std::size_t n_parts_{1};
  /** @brief Whether trials visit only the buffered rows, and how many parts those cover. */
  bool narrowed_{false};
  std::size_t n_covered_{0};
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_PROBE_H_
