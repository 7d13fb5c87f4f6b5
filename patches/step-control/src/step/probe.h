/**
 * Copyright 2027, XGBoost Contributors
 * \file probe.h
 * \brief Measures the objective along a round, without changing the round.
 */
#ifndef XGBOOST_STEP_PROBE_H_
#define XGBOOST_STEP_PROBE_H_

#include <cstddef>  // for size_t
#include <vector>   // for vector

#include "aicn.h"     // for PerPart
#include "parts.h"    // for Parts
#include "problem.h"  // for Problem, Evaluation
#include "round.h"    // for Round

namespace xgboost::step {
/** @brief Per-row memory, kept between rounds because fresh pages cost as much as a pass. */
struct ProbeBuffers {
  HostDeviceVector<float> direction{};
  HostDeviceVector<float> scaled{};
  HostDeviceVector<double> terms{};
  HostDeviceVector<bst_node_t> parts{};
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

  [[nodiscard]] Context const* Ctx() const { return problem_.Ctx(); }
  [[nodiscard]] Parts const& GetParts() const { return parts_; }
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
  template <typename Terms>
  [[nodiscard]] PerPart Sum(obj::LossPoint const& point, Terms const& terms) const;
  [[nodiscard]] PerPart Losses(obj::Loss const& loss, obj::LossPoint const& point);
  [[nodiscard]] PerPart RowLosses(Evaluation const& at) const;
  /** @brief For the point's rows, write the scaled step, plus any `origin`, to the buffer. */
  float const* Scaled(obj::LossPoint const& point, PerPart const& factors, float const* origin);
  void Narrow(std::vector<bool> const& open);
  Evaluation const& CallAt(PerPart const& factors);

  Problem const& problem_;
  ProbeBuffers* buffers_;
  obj::LossPoint start_;
  float const* direction_;
  Parts parts_;
  /** @brief Whether trials visit only the buffered rows, and how many parts those cover. */
  bool narrowed_{false};
  std::size_t n_covered_{0};
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_PROBE_H_
