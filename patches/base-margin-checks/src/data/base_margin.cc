/**
 * Copyright 2027, XGBoost Contributors
 * \file base_margin.cc
 * \brief Checks of the base margin.
 */
#include "base_margin.h"

#include <dmlc/registry.h>

#include <sstream>  // for ostringstream

#include "../common/pass.h"   // for RunPass
#include "xgboost/logging.h"  // for LOG

namespace xgboost::data {
#if defined(XGBOOST_USE_CUDA)
DMLC_REGISTRY_LINK_TAG(base_margin_cuda);
#endif

namespace {
/** @brief The first of `size` elements that the pass made by `make_pass` counts, or `size`. */
template <typename MakePass>
std::size_t FindFirst(Context const* ctx, std::size_t size, MakePass make_pass) {
  if (size == 0 || common::RunPass(ctx, size, make_pass(ctx)) == 0) {
    return size;
  }
  auto cpu = ctx->MakeCPU();
  auto on_host = make_pass(&cpu);
  std::size_t i = 0;
  while (on_host(i) == 0) {
    ++i;
  }
  return i;
}
}  // namespace

std::string DescribeElement(linalg::Matrix<float> const& values, std::size_t index) {
  auto n_columns = values.Shape(1);
  std::ostringstream os;
  os << values.Data()->ConstHostVector().at(index) << " at row " << index / n_columns;
  if (n_columns > 1) {
    os << ", column " << index % n_columns;
  }
  return os.str();
}

void CheckBaseMargin(Context const* ctx, linalg::Matrix<float> const& margin) {
  auto owner = margin.Device().IsCUDA() ? ctx->MakeCUDA(margin.Device().ordinal) : ctx->MakeCPU();
  auto bad = FindFirst(&owner, margin.Size(), [&](Context const* where) {
    return CountInvalidMargins{common::ForReading(where, *margin.Data())};
  });
  if (bad != margin.Size()) {
    LOG(FATAL) << "`base_margin` must not be NaN, +inf or too large for a float. Found "
               << DescribeElement(margin, bad) << ".";
  }
}

void CheckExposures(Context const* ctx, MetaInfo const& info) {
  auto size = info.base_margin_.Size();
  if (size != info.labels.Size()) {
    return;
  }
  auto bad = FindFirst(ctx, size, [&](Context const* where) {
    return CountUnexposedEvents{common::ForReading(where, *info.base_margin_.Data()),
                                common::ForReading(where, *info.labels.Data()),
                                common::WeightsForReading(where, info.weights_),
                                info.labels.Shape(1)};
  });
  if (bad != size) {
    LOG(FATAL) << "`base_margin` is " << DescribeElement(info.base_margin_, bad)
               << ", which means no exposure, but the label there is "
               << info.labels.Data()->ConstHostVector()[bad]
               << ". Correct the exposure, or give the row a weight of 0.";
  }
}
}  // namespace xgboost::data
