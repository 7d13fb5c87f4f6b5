/**
 * Copyright 2027, XGBoost Contributors
 * \file hashed_recode.h
 * \brief Matches the categories of a data frame with the model's, in linear time.
 */
#ifndef XGBOOST_PREDICTOR_HASHED_RECODE_H_
#define XGBOOST_PREDICTOR_HASHED_RECODE_H_

#include <cstdint>  // for int32_t
#include <tuple>    // for tuple
#include <vector>   // for vector

#include "../data/cat_container.h"  // for CatAccessor, CatContainer

namespace xgboost::predictor {
/**
 * @brief Return what `cpu_impl::MakeCatAccessor` does, and raise the same errors.
 *
 * That makes a binary search for each name, which with many levels takes far longer than to
 * predict a small batch.
 */
std::tuple<CatAccessor, std::vector<std::int32_t>> MakeHashedCatAccessor(
    Context const* ctx, enc::HostColumnsView const& found, CatContainer const* known);
}  // namespace xgboost::predictor

#endif  // XGBOOST_PREDICTOR_HASHED_RECODE_H_
