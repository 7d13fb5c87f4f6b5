/**
 * Copyright 2027, XGBoost Contributors
 * \file category_names.h
 * \brief Checks that two sets of codes stand for the same categories.
 */
#ifndef XGBOOST_DATA_CATEGORY_NAMES_H_
#define XGBOOST_DATA_CATEGORY_NAMES_H_

#include <cstddef>  // for size_t
#include <string>   // for string

#include "../encoder/ordinal.h"  // for HostColumnsView
#include "xgboost/context.h"     // for Context

namespace xgboost::data {
/** @brief The name of a category, or the digits of one that is a number. */
[[nodiscard]] std::string CategoryName(enc::HostCatIndexView const& column, std::size_t code);

/** @brief Refuse a batch unless it lists the same names as the first, in the same order. */
void CheckBatchCategories(enc::HostColumnsView first, enc::HostColumnsView batch);
/** @brief Refuse data for further training unless it lists the same names as the model. */
void CheckModelCategories(enc::HostColumnsView model, enc::HostColumnsView data);
/** @brief Fail unless all workers list the same names. All of them have to call it. */
void CheckWorkerCategories(Context const* ctx, enc::HostColumnsView own);
}  // namespace xgboost::data

#endif  // XGBOOST_DATA_CATEGORY_NAMES_H_
