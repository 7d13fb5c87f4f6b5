/**
 * Copyright 2027, XGBoost Contributors
 * \file saved_model.cc
 * \brief Checks that the parts of a saved model agree with each other.
 */
#include "saved_model.h"

#include <algorithm>  // for is_sorted
#include <cstdint>    // for int32_t, int64_t, uint64_t
#include <limits>     // for numeric_limits

#include "../common/saved_fields.h"  // for SavedFields
#include "gbtree_model.h"            // for GBTreeModel

namespace xgboost::gbm {
namespace {
// Prediction allocates a block of rows with room for every feature. Up to this count that is little
// enough to take on trust. Beyond it, the last tree has to bear the count out.
constexpr bst_feature_t kTrustedFeatures = 1 << 16;
}  // namespace

void CheckSavedRounds(Json const& in) {
  common::SavedFields booster{in, "the booster"};
  auto n_trees = booster.Length("trees");
  if (!booster.Has("iteration_indptr")) {  // Models from before 2.0 do not save it.
    return;
  }
  auto bounds = booster.Integers("iteration_indptr");
  booster.Require(!bounds.empty() && bounds.front() == 0 && bounds.back() == n_trees &&
                      std::is_sorted(bounds.cbegin(), bounds.cend()) &&
                      (n_trees != 0 || bounds.size() == 1),
                  "needs an `iteration_indptr` that rises from 0 to its ", n_trees, " trees");
}

void CheckLoadedTrees(GBTreeModel const& model) {
  auto const& state = *model.learner_model_state;
  CHECK(model.Cats()->Empty() || model.Cats()->NumFeatures() == state.num_feature)
      << "Invalid model: it has " << state.num_feature << " features, but categories for "
      << model.Cats()->NumFeatures() << ".";
  if (model.trees.empty()) {
    return;
  }

  auto const& groups = model.tree_info.ConstHostVector();
  std::uint64_t n_outputs = 0;
  for (std::size_t t = 0; t < model.trees.size(); ++t) {
    auto const& tree = *model.trees[t];
    CHECK(!tree.IsMultiTarget() || groups[t] == 0)
        << "Invalid model: tree " << t << " has vector leaves, so its `tree_info` must be 0.";
    n_outputs += tree.IsMultiTarget() ? tree.NumTargets() : 1;
  }
  CHECK(state.num_feature <= kTrustedFeatures ||
        state.num_feature == model.trees.back()->NumFeatures())
      << "Invalid model: `num_feature` is not what the last tree was trained on.";
  CHECK_LE(static_cast<std::uint64_t>(model.param.num_parallel_tree) * state.num_output_group,
           n_outputs)
      << "Invalid model: there are too few trees for one round of " << state.num_output_group
      << " outputs, with a `num_parallel_tree` of " << model.param.num_parallel_tree << ".";
}

void CheckSavedLinearModel(Json const& in, LearnerModelState const& state) {
  common::SavedFields booster{in, "the linear booster"};
  auto n_rounds = booster.Has("boosted_rounds") ? get<Integer const>(in["boosted_rounds"]) : 0;
  booster.Require(n_rounds >= 0 && n_rounds < std::numeric_limits<std::int32_t>::max(), "has ",
                  n_rounds, " rounds");
  // The bias comes after the features. The model indexes its weights with 32 bits.
  auto n_weights = (std::uint64_t{state.num_feature} + 1) * state.num_output_group;
  booster.Require(n_weights <= std::numeric_limits<bst_feature_t>::max(), "is too large");
  if (n_rounds != 0 || booster.Length("weights") != 0) {
    booster.RequireLength("weights", n_weights);
  }
}
}  // namespace xgboost::gbm
