/**
 * Copyright 2027, XGBoost Contributors
 * \file hessian_ridge.h
 * \brief The `hessian_ridge` parameter, which adds a constant to the curvature of each row.
 */
#ifndef XGBOOST_STEP_HESSIAN_RIDGE_H_
#define XGBOOST_STEP_HESSIAN_RIDGE_H_

#include <cstddef>  // for size_t
#include <set>      // for set
#include <string>   // for string

#include "../common/optional_weight.h"  // for OptionalWeights
#include "../hooks/round_hook.h"        // for RoundHook

namespace xgboost::step {
/** @brief A pass over rows, which adds the ridge times the row's weight to each of its pairs. */
struct AddRidge {
  GradientPair* pairs;
  std::size_t n_outputs;
  float ridge;
  common::OptionalWeights weights;
  /** @brief The bounds of any query groups. The weights then belong to the groups. */
  common::Span<bst_group_t const> groups;

  XGBOOST_DEVICE void operator()(std::size_t row) const {
    std::size_t group = 0;
    for (auto end = groups.size(); end > group + 1;) {
      auto middle = (group + end) / 2;
      (groups[middle] <= row ? group : end) = middle;
    }
    auto weight = weights[groups.empty() ? row : group];
    for (std::size_t k = 0; k < n_outputs; ++k) {
      pairs[row * n_outputs + k] += GradientPair{0.0f, ridge * weight};
    }
  }
};

class HessianRidge : public hooks::RoundHook {
 public:
  using RoundHook::RoundHook;

  [[nodiscard]] hooks::Commit Configure(Args const& args, std::set<std::string>* used) override;
  void SaveConfig(hooks::GivenParams const&, Json* learner) const override;
  void LoadConfig(Json const& learner, hooks::GivenParams*) override;
  void AfterGradient(hooks::Round* round) override;

 private:
  float ridge_{0.0f};
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_HESSIAN_RIDGE_H_
