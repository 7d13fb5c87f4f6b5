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
// A trial factor is 1/2 to some power, and this is the highest power.
constexpr int kMaxHalvings = 64;
// The built-in objectives whose loss has kinks never overshoot by much, so they need fewer.
constexpr int kMaxHalvingsAtKinks = 4;
// No factor could shorten an infinite leaf. This bound also leaves room for sums in a float.
constexpr double kLargestLeaf = 1e36;
// A leaf that belongs at the edge of its range may be past it by this ratio, and stays there.
constexpr double kRoundingSlack = 1.00001;
// Below this argument the formula for psi cancels, and a bound from its Taylor series is used.
constexpr double kSmallPsiArgument = 1e-3;

/**
 * @brief Shorten each part that raises the loss. If no trial lowers it, the part becomes zero.
 *
 * Without a loss, a trial descends if the slope at its end still does.
 */
void Backtrack(Step* step, bool by_leaf, GuardResult* result) {
  auto const& problem = step->problem;
  auto const& shape = problem.Shape();
  auto has_loss = problem.HasLoss(step->start);
  auto learns = shape.has_kinks && !result->acted && step->end.has_gradient && step->end.finite;

  auto probe = step->MakeProbe(by_leaf);
  auto slopes = probe.Slopes(step->start.gpair);
  PerPart factors(probe.GetParts().count, 1.0);
  std::vector<bool> open(factors.size(), true);

  auto limits = problem.AtStart(&probe, step->start);
  auto values = problem.AtEnd(&probe, step->end);
  auto max_halvings =
      shape.exact && (shape.has_kinks || shape.is_smoothed) ? kMaxHalvingsAtKinks : kMaxHalvings;
  // A rounded loss of the whole round is what `Descends` has just judged, with more care.
  auto may_stand = shape.exact || factors.size() > 1;
  std::vector<Search> searches;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    auto& search = searches.emplace_back(limits[i], max_halvings, has_loss);
    if (values[i] <= limits[i] && may_stand) {
      search.Close(1.0);
    } else if (slopes[i] >= 0 && !shape.is_smoothed) {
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
    values = problem.At(&probe, factors, open);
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
 * The loss of a row on a kink rises in proportion to the length of a move. The many leaves that
 * should stay still can therefore outweigh the few that should move, at every factor. In that case
 * half of the highest (or lowest) value is taken from all leaves, and those that change sign become
 * zero. That keeps the order of the leaves, and with it any monotone constraint.
 */
void BacktrackAsOne(Step* step, GuardResult* result) {
  auto const& problem = step->problem;
  auto const& shape = problem.Shape();
  auto& trees = *step->trees;
  if (!shape.has_kinks && !shape.is_smoothed) {
    return Backtrack(step, false, result);
  }
  auto slope = [&] {
    return Slope(problem.Ctx(), problem.Info(), step->start.gpair, trees.Before(), trees.After());
  };
  auto factor = result->factor;
  auto full_slope = slope();
  auto values = trees.LeafValues();
  Backtrack(step, false, result);

  auto [lowest, highest] = std::minmax_element(values.cbegin(), values.cend());
  for (auto cut : {std::max(*highest, 0.0f) / 2, std::min(*lowest, 0.0f) / 2}) {
    if (result->factor >= factor * KinkMemory::kStuck || cut == 0 || full_slope >= 0) {
      continue;
    }
    auto next = values.cbegin();
    trees.Transform([&](std::size_t, float) {
      auto excess = *next++ - cut;
      return (excess > 0) == (cut > 0) ? excess : 0.0f;
    });
    step->end.Clear();
    if (!step->problem.Descends(*step)) {
      Backtrack(step, false, result);
    }
    result->factor = factor * std::clamp(slope() / full_slope, 0.0, 1.0);
  }
}
}  // namespace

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
  double low = -kLargestLeaf;
  double high = kLargestLeaf;
  if (range) {
    double eta = step.tree_param.learning_rate / step.trees->TreesPerGroup();
    low = eta * range->low;
    high = eta * range->high;
  }
  auto largest = step.trees->LargestLeaf();
  if (largest == common::simd::kInf) {
    step.problem.ScanFinite(&step.start);
    step.problem.CheckFinite(step.start);
  }
  if (largest > kRoundingSlack * std::min(-low, high)) {
    step.trees->Transform([&](std::size_t, float value) -> float {
      auto fine = value >= kRoundingSlack * low && value <= kRoundingSlack * high;
      return fine ? value : std::isnan(value) ? 0.0 : std::clamp<double>(value, low, high);
    });
  }
}

bool LeavesProveDescent(Step const& step) {
  // Without sampling or monotone constraints, each leaf is eta * d for some d between 0 and -G / H,
  // with sums over all of its rows. Parallel trees are averaged, and under a convex loss an average
  // of descending steps descends.
  auto const& param = step.tree_param;
  if (param.subsample < 1.0f || param.HasMonotone()) {
    return false;
  }
  auto const& shape = step.problem.Shape();
  if (shape.certified && param.learning_rate <= 1.0f) {
    return true;
  }
  if (!shape.bound) {
    return false;
  }
  // A leaf of value v gains at least H v^2 / eta at first order, and loses what the bound says.
  auto x = shape.bound->growth * step.trees->LargestLeaf() * step.trees->TreesPerGroup();
  auto psi = x < kSmallPsiArgument ? 0.5 + x / 5 : (std::expm1(x) - x) / (x * x);
  return param.learning_rate * shape.bound->ratio * psi <= 1.0;
}

GuardResult Guard(Step* step) {
  GuardResult result;
  if (step->problem.Descends(*step)) {
    step->kinks->Forget();
    return result;
  }
  if (step->SeparatesOverLeaves()) {
    Backtrack(step, true, &result);
    // If the shape is only a guess, the loss may tie rows together, so its total is judged again.
    if (step->problem.Shape().exact || step->problem.Descends(*step)) {
      return result;
    }
  }
  BacktrackAsOne(step, &result);
  return result;
}
}  // namespace xgboost::step
