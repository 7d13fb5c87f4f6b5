/**
 * Copyright 2027, XGBoost Contributors
 * \file whole_load.h
 * \brief Loads that either succeed or leave the booster as it was.
 */
#pragma once

#include <cstddef>  // for size_t

#include "xgboost/c_api.h"  // for BoosterHandle
#include "xgboost/json.h"   // for Json

namespace xgboost {
/** @brief Do what `Learner::LoadModel` does, or fail and leave the booster as it was. */
void LoadWholeModel(BoosterHandle handle, Json const& model);
/** @brief Do what `Learner::LoadConfig` does, or fail and leave the booster as it was. */
void LoadWholeConfig(BoosterHandle handle, Json const& config);
/** @brief Likewise for `Learner::Load`, which reads both a model and its configuration. */
void LoadWholeSnapshot(BoosterHandle handle, void const* buffer, std::size_t size);
}  // namespace xgboost
