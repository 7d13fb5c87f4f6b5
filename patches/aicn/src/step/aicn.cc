/**
 * Copyright 2027, XGBoost Contributors
 * \file aicn.cc
 * \brief The damping rules of AICN.
 */
#include "aicn.h"

#include <algorithm>  // for count, max, min
#include <cmath>      // for abs, sqrt
#include <cstddef>    // for size_t
#include <numeric>    // for accumulate

namespace xgboost::step {
namespace {
// The floor of C * delta. On an easy problem every first trial passes, and C would underflow.
constexpr double kMinProduct = 1e-6;
// This is far above any C that leaves a step, yet all the doublings cannot make it overflow.
constexpr double kMaxConstant = 1e200;
// Starting from the floor, this many doublings reach a factor of 1e-6.
constexpr std::int32_t kMaxTrials = 64;
}  // namespace

double Damping(double cubic_constant, double delta) {
  return 2.0 / (1.0 + std::sqrt(1.0 + 2.0 * cubic_constant * delta));
}

AdaptiveStep Adapt(double cubic_constant, PerPart const& slopes, PerPart const& resolution,
                   Trial const& change) {
  auto n_parts = slopes.size();
  auto delta = std::sqrt(std::abs(std::accumulate(slopes.cbegin(), slopes.cend(), 0.0)));
  auto first = delta > 0 ? std::max(cubic_constant, kMinProduct / delta) : cubic_constant;
  first = std::min(first, kMaxConstant);
  auto damping = [&](double c, std::size_t i) {
    return Damping(c, std::sqrt(std::abs(slopes[i])));
  };

  AdaptiveStep step{PerPart(n_parts), first, first, 0, true};
  std::vector<bool> open(n_parts);
  for (std::size_t i = 0; i < n_parts; ++i) {
    // Row sampling can point a step uphill, where no C passes the test, so that step is dropped.
    // If the expected gain is below the resolution, the test says nothing, and is skipped.
    step.alphas[i] = slopes[i] > 0 ? 0.0 : damping(first, i);
    open[i] = -slopes[i] > resolution[i];
  }

  std::vector<double> constants;  // The constants that passed, in ascending order.
  auto factors = step.alphas;
  auto any_open = [&] { return std::count(open.cbegin(), open.cend(), true) != 0; };
  for (auto c = first; any_open() && step.trials < kMaxTrials; c *= 2) {
    for (std::size_t i = 0; i < n_parts; ++i) {
      factors[i] = open[i] ? damping(c, i) : factors[i];
    }
    auto changes = change(factors, open);
    ++step.trials;
    for (std::size_t i = 0; i < n_parts; ++i) {
      if (open[i] && changes[i] <= factors[i] * (factors[i] - 4.0) * -slopes[i] / 6.0) {
        open[i] = false;
        step.alphas[i] = factors[i];
        constants.push_back(c);
      }
    }
  }

  step.accepted = !any_open();
  if (auto n = constants.size(); n != 0) {
    step.cubic_constant = (constants[(n - 1) / 2] + constants[n / 2]) / 2;
    step.next_cubic_constant = step.cubic_constant / 4;
  }
  return step;
}
}  // namespace xgboost::step
