/**
 * Copyright 2027, XGBoost Contributors
 * \file step.h
 * \brief A round under step control, from its gradient to its final leaves.
 */
#ifndef XGBOOST_STEP_STEP_H_
#define XGBOOST_STEP_STEP_H_

#include <cstdint>   // for int32_t
#include <map>       // for map
#include <optional>  // for optional
#include <string>    // for string

#include "../hooks/new_trees.h"  // for NewTrees
#include "../tree/param.h"       // for TrainParam
#include "kink.h"                // for KinkMemory
#include "probe.h"               // for Probe, ProbeBuffers
#include "problem.h"             // for Problem, Evaluation

namespace xgboost::step {
/** @brief A value of the parameter `step_control`. */
struct Mode {
  std::string name;
  /** @brief Whether leaves may be changed at all. */
  bool scales;
  /** @brief Whether the guard has the last word on each round. */
  bool guards;
};

/** @brief The numbers that one round passes on to the next. They are saved with the model. */
using State = std::map<std::string, double>;

struct GuardResult {
  double factor{1.0};
  /** @brief How many shorter steps were tried. */
  std::int32_t trials{0};
  bool acted{false};
};

struct Step {
  Problem const& problem;
  Mode const& mode;
  tree::TrainParam const& tree_param;
  /** @brief A copy, which replaces the model's only once the round is part of the model. */
  State state;
  /** @brief Once the trees are grown, it has the objective's own gradient, on all rows. */
  Evaluation& start;
  /** @brief It is cleared whenever the trees change. */
  Evaluation& end;
  ProbeBuffers* buffers;
  KinkMemory* kinks;

  /** @brief Whether the trees grow on other pairs than the objective's. */
  bool steered{false};
  /** @brief It is null until the trees are grown. */
  hooks::NewTrees* trees{nullptr};
  /** @brief A rule that damps the round says here whether that has proved it to descend. */
  std::optional<bool> proved{};
  /** @brief The overall factor by which the round has been scaled so far. */
  double factor{1.0};
  /** @brief What the guard did to the round. */
  GuardResult guard{};

  /** @brief Whether each term of the loss depends on one leaf, and leaves are free to differ. */
  [[nodiscard]] bool SeparatesOverLeaves() const {
    auto terms = problem.Shape().terms;
    auto one_leaf_per_term = terms == obj::LossTerms::kElements ||
                             (terms == obj::LossTerms::kRows && trees->NumGroups() == 1);
    // Scaling leaves apart could reverse the order that a monotone constraint asks for.
    return one_leaf_per_term && trees->TreesPerGroup() == 1 && !tree_param.HasMonotone();
  }
  [[nodiscard]] Probe MakeProbe(bool by_leaf) const { return {problem, *trees, by_leaf, buffers}; }
  void Scale(PerPart const& factors) {
    trees->Scale(factors);
    end.Clear();
  }
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_STEP_H_
