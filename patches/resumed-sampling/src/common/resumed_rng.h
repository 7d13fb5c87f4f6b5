/**
 * Copyright 2027, XGBoost Contributors
 * \file resumed_rng.h
 * \brief The random generator of a model that was loaded from a file.
 */
#ifndef XGBOOST_COMMON_RESUMED_RNG_H_
#define XGBOOST_COMMON_RESUMED_RNG_H_

#include <cstdint>  // for int32_t, int64_t
#include <random>   // for seed_seq

#include "xgboost/context.h"  // for RandomEngine

namespace xgboost::common {
/** @brief A stream for each number of rounds, so that the rounds to come repeat no earlier draw. */
[[nodiscard]] inline RandomEngine ResumedRng(std::int64_t seed, std::int32_t n_rounds) {
  if (n_rounds == 0) {
    return RandomEngine(seed);
  }
  std::seed_seq sequence{seed, std::int64_t{n_rounds}};
  return RandomEngine{sequence};
}
}  // namespace xgboost::common

#endif  // XGBOOST_COMMON_RESUMED_RNG_H_
