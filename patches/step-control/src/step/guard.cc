/**
 * Copyright 2027, XGBoost Contributors
 * \file guard.cc
 * \brief Leaves a round alone unless it raises the training loss.
 */
#include "guard.h"

#include <algorithm>  // for any_of, clamp, count
#include <cmath>      // for abs, expm1, isnan

#include "search.h"  // for Search
#include "slope.h"   // for Slope

namespace xgboost::step {
namespace {
// Trial factors are powers of 1/2, down to this one.
constexpr int kMaxHalvings = 64;
// The built-in objectives whose loss has kinks take steps that never overshoot by much.
constexpr int kMaxHalvingsAtKinks = 4;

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
 * Without a loss, a trial descends if the slope at its end still does.
 */
void Backtrack(Step* step, bool by_leaf, GuardResult* result) {
  auto const& problem = step->problem;
  auto traits = problem.Traits();
  auto const* loss = problem.BuiltinLoss().get();
  auto has_loss = loss || step->start.loss;
  auto learns = traits.has_kinks && !result->acted && step->end.has_gradient && step->end.finite;

  Probe probe{problem, step->round, by_leaf, step->buffers};
  auto slopes = probe.Slopes(step->start.gpair);
  PerPart factors(probe.GetParts().count, 1.0);
  std::vector<bool> open(factors.size(), true);
  auto measure = [&] {
    return has_loss ? probe.LossesAt(loss, factors, open) : probe.SlopesAt(factors);
  };

  auto limits = has_loss ? probe.LossesAtStart(loss, step->start) : PerPart(factors.size(), 0.0);
  // A built-in loss sees the step in double precision, so it clears one that only rounding raised.
  auto values = loss ? measure() : probe.AtEnd(step->end);
  auto max_halvings =
      loss && (traits.has_kinks || traits.has_stand_in) ? kMaxHalvingsAtKinks : kMaxHalvings;
  std::vector<Search> searches;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    auto& search = searches.emplace_back(limits[i], max_halvings, has_loss);
    if (values[i] <= limits[i] && (loss || factors.size() > 1)) {
      search.Close(1.0);
    } else if (slopes[i] >= 0 && !traits.has_stand_in) {
      search.Close(0.0);
    }
  }

  while (true) {
    for (std::size_t i = 0; i < factors.size(); ++i) {
      factors[i] = searches[i].Factor();
      open[i] = searches[i].Open();
    }
    if (std::count(open.cbegin(), open.cend(), true) == 0) {
      break;
    }
    values = measure();
    ++result->trials;
    for (std::size_t i = 0; i < factors.size(); ++i) {
      if (open[i]) {
        searches[i].Report(values[i]);
      }
    }
  }

  if (learns) {
    step->kinks->Learn(probe, step->start, slopes, step->end.gpair, factors);
  } else if (!result->acted) {
    step->kinks->Forget();
  }
  if (std::any_of(factors.cbegin(), factors.cend(), [](double factor) { return factor != 1.0; })) {
    result->factor *= OverallFactor(factors, slopes);
    result->acted = true;
    step->Scale(factors);
  }
}

/**
 * @brief Backtrack the round as one, and if a kink stops that, keep only its boldest leaves.
 *
 * Rows on a kink charge for a move in proportion to its length, so the many leaves that should not
 * move outweigh the few that should, at any factor. Cutting each value by half of the extreme on
 * one side keeps their order, and with it any monotone constraint.
 */
void BacktrackAsOne(Step* step, GuardResult* result) {
  auto const& problem = step->problem;
  auto traits = problem.Traits();
  auto& round = step->round;
  if (!traits.has_kinks && !traits.has_stand_in) {
    return Backtrack(step, false, result);
  }
  auto slope = [&] {
    return Slope(problem.Ctx(), problem.Info(), step->start.gpair, round.Before(), round.After());
  };
  auto factor = result->factor;
  auto full_slope = slope();
  auto values = round.LeafValues();
  Backtrack(step, false, result);

  auto [lowest, highest] = std::minmax_element(values.cbegin(), values.cend());
  for (auto cut : {std::max(*highest, 0.0f) / 2, std::min(*lowest, 0.0f) / 2}) {
    if (result->factor >= factor * KinkMemory::kStuck || cut == 0 || full_slope >= 0) {
      continue;
    }
    auto next = values.cbegin();
    round.Transform([&](std::size_t, float) {
      auto excess = *next++ - cut;
      return (excess > 0) == (cut > 0) ? excess : 0.0f;
    });
    step->end.Clear();
    if (!Descends(*step)) {
      Backtrack(step, false, result);
    }
    result->factor = factor * std::clamp(slope() / full_slope, 0.0, 1.0);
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
  auto largest = step.round.LargestLeaf();
  if (largest == common::simd::kInf) {
    step.problem.ScanFinite(&step.start);
    step.problem.CheckFinite(step.start);
  }
  if (largest > kSlack * std::min(-low, high)) {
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
    step->kinks->Forget();
    return result;
  }
  if (step->SeparatesOverLeaves()) {
    Backtrack(step, true, &result);
    // A custom loss may tie rows together after all, so it is judged again on its total.
    if (!step->problem.Custom() || Descends(*step)) {
      return result;
    }
  }
  BacktrackAsOne(step, &result);
  return result;
}
}  // namespace xgboost::step
