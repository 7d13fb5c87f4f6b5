/**
 * Copyright 2027, XGBoost Contributors
 * \file base_margin.cc
 * \brief Checks of the base margin on the host.
 */
#include "base_margin.h"

#include <algorithm>  // for find_if_not
#include <sstream>    // for ostringstream

#include "../common/optional_weight.h"  // for OptionalWeights
#include "xgboost/logging.h"            // for LOG

namespace xgboost::data {
std::string DescribeElement(linalg::Matrix<float> const& values, std::size_t index) {
  auto n_columns = values.Shape(1);
  std::ostringstream os;
  os << values.Data()->ConstHostVector().at(index) << " at row " << index / n_columns;
  if (n_columns > 1) {
    os << ", column " << index % n_columns;
  }
  return os.str();
}

void CheckBaseMargin(linalg::Matrix<float> const& margin) {
  auto const& values = margin.Data()->ConstHostVector();
  auto bad = std::find_if_not(values.cbegin(), values.cend(), IsValidBaseMargin{});
  if (bad != values.cend()) {
    LOG(FATAL) << "`base_margin` must not be NaN, +inf or too large for a float. Found "
               << DescribeElement(margin, bad - values.cbegin()) << ".";
  }
}

void CheckExposures(MetaInfo const& info) {
  auto margins = info.base_margin_.Data()->ConstHostSpan();
  auto labels = info.labels.Data()->ConstHostSpan();
  common::OptionalWeights weights{info.weights_.ConstHostSpan()};
  if (margins.size() != labels.size()) {
    return;
  }
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (IsUnexposedEvent(margins[i], labels[i], weights[i / info.labels.Shape(1)])) {
      LOG(FATAL) << "`base_margin` is " << DescribeElement(info.base_margin_, i)
                 << ", which means no exposure, but the label there is " << labels[i]
                 << ". Correct the exposure, or give the row a weight of 0.";
    }
  }
}
}  // namespace xgboost::data
