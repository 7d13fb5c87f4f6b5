/**
 * Copyright 2027, XGBoost Contributors
 * \file probe.h
 * \brief Measures the objective along a round, without changing the round.
 */
#ifndef XGBOOST_STEP_PROBE_H_
#define XGBOOST_STEP_PROBE_H_

#include <cstddef>  // for size_t
#include <vector>   // for vector

#include "../hooks/new_trees.h"  // for NewTrees
#include "parts.h"               // for Parts, PerPart
#include "problem.h"             // for Problem, Evaluation

namespace xgboost::step {
/** @brief Memory for each row. It is kept between rounds, as fresh pages cost as much as a pass. */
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
  Probe(Problem const& problem, hooks::NewTrees const& trees, bool by_leaf, ProbeBuffers* buffers);

  [[nodiscard]] Context const* Ctx() const { return problem_.Ctx(); }
  [[nodiscard]] Parts const& GetParts() const { return parts_; }
  /** @brief The sum of the gradient times the round's direction. */
  [[nodiscard]] PerPart Slopes(linalg::Matrix<GradientPair> const& gpair) const;
  /** @brief The sum of values of which each row has one. */
  [[nodiscard]] PerPart SumRows(HostDeviceVector<double> const& values) const;
  [[nodiscard]] PerPart LossesAtStart(obj::Loss const& loss);
  /** @brief The losses of the open parts. A part that has closed must stay closed. */
  [[nodiscard]] PerPart LossesAt(obj::Loss const& loss, PerPart const& factors,
                                 std::vector<bool> const& open);
  /** @brief Ask the problem for its gradient there. The result lasts until the next call. */
  [[nodiscard]] Evaluation const& EvaluateAt(PerPart const& factors);

 private:
  template <typename Pass>
  [[nodiscard]] PerPart Sum(std::size_t n_rows, std::size_t n_columns, Pass const& pass) const;
  [[nodiscard]] PerPart Losses(obj::Loss const& loss, obj::LossPoint const& point);
  /** @brief For the point's rows, write the scaled step, plus any `origin`, to the buffer. */
  float const* Scaled(obj::LossPoint const& point, PerPart const& factors, float const* origin);
  void Narrow(std::vector<bool> const& open);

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
