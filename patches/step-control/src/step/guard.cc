/**
 * Copyright 2027, XGBoost Contributors
 * \file guard.cc
 * \brief Leaves a round alone unless it raises the training loss.
 */
#include "guard.h"

#include <algorithm>  // for any_of, clamp, count
#include <cmath>      // for abs, expm1, isnan, ldexp

#include "slope.h"  // for Slope

namespace xgboost::step {
namespace {
// The k-th trial divides the factor by 2^(1 + k / 6), which ends at 2^-60.
constexpr std::int32_t kMaxTrials = 24;
// On a piecewise linear loss the objective's steps never overshoot by much. If a short one fails,
// it starts at a kink, where the slope from the gradient means nothing either.
constexpr std::int32_t kMaxTrialsWithKinks = 6;

/** @brief Without a loss: whether the slopes along the round leave no clear sign of a rise. */
bool SlopesSuggestDescent(Step const& step) {
  auto const& problem = step.problem;
  if (Slope(problem.Ctx(), problem.Info(), step.end.gpair, step.round.Before(),
            step.round.After()) <= 0) {
    return true;
  }
  // Again along the leaves themselves, as tiny ones are lost in the rounding of the margins.
  Probe probe{problem, step.round, false, step.buffers};
  auto end = probe.Slopes(step.end.gpair).front();
  if (end <= 0) {
    return true;
  }
  auto middle = probe.SlopesAt({0.5}).front();
  // A convex loss changes by at most (middle + end) / 2, and a quadratic one by exactly `middle`.
  auto start = probe.Slopes(step.start.gpair).front();
  auto is_quadratic = std::abs(middle - (start + end) / 2) <= 0.01 * std::abs(start);
  return middle + end <= 0 || (is_quadratic && middle <= 0);
}

bool Descends(Step const& step) {
  auto const& problem = step.problem;
  auto const& before = step.round.Before();
  auto const& after = step.round.After();
  auto traits = problem.Traits();
  if (problem.Custom()) {
    problem.NeedGradient(after, true, &step.end);
    if (!step.end.finite || !step.start.loss) {
      return step.end.finite && SlopesSuggestDescent(step);
    }
  } else if (traits.convex && !traits.has_stand_in) {
    problem.NeedGradient(after, true, &step.end);
    if (Slope(problem.Ctx(), problem.Info(), step.end.gpair, before, after,
              traits.exact_gradient_limit) <= 0) {
      return true;
    }
  }
  auto start = problem.NeedLoss(before, &step.start).value();
  auto end = problem.NeedLoss(after, &step.end).value();
  if (problem.Custom() && end > start && end - start <= 1e-6 * std::abs(start)) {
    // Rounding in the margins or in the objective can do that much, and the slope tells if it has.
    return Probe{problem, step.round, false, step.buffers}.Slopes(step.end.gpair).front() <= 0;
  }
  return end <= start;
}

/**
 * @brief Shorten the parts that rise, each to nothing if no trial descends.
 *
 * With a loss, a part goes on shrinking while that helps: the first length to descend may have
 * barely come back from the far side of the minimum. With slopes, it stops short of the minimum.
 */
void Backtrack(Step* step, bool by_leaf, GuardResult* result) {
  auto const& problem = step->problem;
  auto has_kinks = problem.Traits().has_stand_in || problem.Traits().hides_kink;
  auto const* loss = problem.BuiltinLoss().get();
  auto has_loss = loss || step->start.loss;

  Probe probe{problem, step->round, by_leaf, step->buffers};
  auto slopes = probe.Slopes(step->start.gpair);
  PerPart factors(probe.NumParts(), 1.0);
  std::vector<bool> open(factors.size(), true);
  auto measure = [&] {
    return has_loss ? probe.LossesAt(loss, factors, open) : probe.SlopesAt(factors);
  };

  // The value to beat, for each part.
  auto best = has_loss ? probe.LossesAtStart(loss, step->start) : PerPart(factors.size(), 0.0);
  PerPart chosen(factors.size(), 0.0);
  // A built-in loss sees the step in double precision, so it clears one that only rounding raised.
  auto full = factors.size() == 1 && !loss ? PerPart{std::nan("")} : measure();
  for (std::size_t i = 0; i < factors.size(); ++i) {
    chosen[i] = full[i] <= best[i] ? 1.0 : 0.0;
    open[i] = chosen[i] == 0 && (slopes[i] < 0 || has_kinks);
  }

  auto max_trials = has_kinks ? kMaxTrialsWithKinks : kMaxTrials;
  double factor = 1.0;
  for (std::int32_t k = 0; k < max_trials && std::count(open.cbegin(), open.cend(), true); ++k) {
    factor = std::ldexp(factor, -(1 + k / 6));
    for (std::size_t i = 0; i < factors.size(); ++i) {
      factors[i] = open[i] ? factor : chosen[i];
    }
    auto values = measure();
    ++result->trials;
    for (std::size_t i = 0; i < factors.size(); ++i) {
      if (open[i] && values[i] < best[i]) {
        best[i] = values[i];
        chosen[i] = factor;
        open[i] = has_loss;
      } else if (chosen[i] != 0) {
        open[i] = false;
      }
    }
  }
  if (std::any_of(chosen.cbegin(), chosen.cend(), [](double value) { return value != 1.0; })) {
    result->factor *= OverallFactor(chosen, slopes);
    result->acted = true;
    step->Scale(chosen);
  }
}
}  // namespace

bool Step::SeparatesOverLeaves() const {
  auto terms = problem.Traits().terms;
  auto one_leaf_per_term = terms == obj::LossTerms::kElements ||
                           (terms == obj::LossTerms::kRows && round.NumGroups() == 1);
  // Scaling leaves apart could reverse the order that a monotone constraint asks for.
  return one_leaf_per_term && round.TreesPerGroup() == 1 && !tree_param.HasMonotone();
}

void Step::Scale(PerPart const& factors) {
  round.Scale(factors);
  end.Clear();
}

double OverallFactor(PerPart const& factors, PerPart const& slopes) {
  if (factors.size() == 1) {
    return factors.front();
  }
  double scaled = 0;
  double total = 0;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    scaled += factors[i] * std::abs(slopes[i]);
    total += std::abs(slopes[i]);
  }
  return total > 0 ? scaled / total : 1.0;
}

void ClampLeaves(Step const& step, std::optional<obj::StepRange> const& range) {
  // Any leaf has to be finite, with room for sums, or no factor could shorten it.
  double low = -1e36;
  double high = 1e36;
  if (range) {
    double eta = step.tree_param.learning_rate / step.round.TreesPerGroup();
    low = eta * range->low;
    high = eta * range->high;
  }
  // A leaf that belongs at the edge may be a little past it, and stays there.
  constexpr double kSlack = 1.00001;
  if (step.round.LargestLeaf() > kSlack * std::min(-low, high)) {
    step.round.Transform([&](std::size_t, float value) -> float {
      auto fine = value >= kSlack * low && value <= kSlack * high;
      return fine ? value : std::isnan(value) ? 0.0 : std::clamp<double>(value, low, high);
    });
  }
}

bool LeavesProveDescent(Step const& step) {
  // Each leaf is then eta * d for some d between 0 and -G / H, with sums over all rows. Parallel
  // trees are averaged, which a convex loss cannot mind.
  auto const& param = step.tree_param;
  if (param.subsample < 1.0f || param.HasMonotone()) {
    return false;
  }
  auto traits = step.problem.Traits();
  if (traits.certified && param.learning_rate <= 1.0f) {
    return true;
  }
  if (!traits.bound) {
    return false;
  }
  // A leaf of value v gains at least H v^2 / eta at first order, and loses what the bound says.
  auto x = traits.bound->growth * step.round.LargestLeaf() * step.round.TreesPerGroup();
  auto psi = x < 1e-3 ? 0.5 + x / 5 : (std::expm1(x) - x) / (x * x);
  return param.learning_rate * traits.bound->ratio * psi <= 1.0;
}

GuardResult Guard(Step* step) {
  GuardResult result;
  if (Descends(*step)) {
    return result;
  }
  if (step->SeparatesOverLeaves()) {
    Backtrack(step, true, &result);
    // A custom loss may tie rows together after all, so it is judged again on its total.
    if (!step->problem.Custom() || Descends(*step)) {
      return result;
    }
  }
  Backtrack(step, false, &result);
  return result;
}
}  // namespace xgboost::step
