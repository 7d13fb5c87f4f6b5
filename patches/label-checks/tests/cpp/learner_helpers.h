/**
 * Copyright 2027, XGBoost Contributors
 * \file learner_helpers.h
 * \brief A small matrix, and a learner to train on it.
 */
#ifndef XGBOOST_TESTS_CPP_LEARNER_HELPERS_H_
#define XGBOOST_TESTS_CPP_LEARNER_HELPERS_H_

#include <cmath>    // for sin
#include <cstddef>  // for size_t
#include <limits>   // for numeric_limits
#include <memory>   // for shared_ptr, unique_ptr
#include <vector>   // for vector

#include "../../src/data/adapter.h"  // for DenseAdapter
#include "xgboost/learner.h"         // for Learner

namespace xgboost::learner_test {
inline constexpr std::size_t kRows = 256;

/** @brief One value for each row. */
template <typename Fn>
std::vector<float> Column(Fn fn) {
  std::vector<float> values(kRows);
  for (std::size_t i = 0; i < kRows; ++i) {
    values[i] = fn(i);
  }
  return values;
}

inline void Set(std::shared_ptr<DMatrix> const& matrix, char const* field,
                std::vector<float> const& values) {
  matrix->SetInfo(field, linalg::Make1dInterface(values.data(), values.size()));
}

/** @brief One feature, from 0 to 3, and positive labels that rise with it. */
inline std::shared_ptr<DMatrix> MakeMatrix(float unit = 1.0f) {
  auto feature = Column([](auto i) { return i % 4; });
  data::DenseAdapter adapter{feature.data(), kRows, 1};
  std::shared_ptr<DMatrix> matrix{
      DMatrix::Create(&adapter, std::numeric_limits<float>::quiet_NaN(), 1)};
  Set(matrix, "label",
      Column([&](auto i) { return unit * (1 + i % 4) * (2 + std::sin(1.0 * i)); }));
  return matrix;
}

inline std::unique_ptr<Learner> Train(Args const& args, std::shared_ptr<DMatrix> const& matrix,
                                      int n_rounds) {
  std::unique_ptr<Learner> learner{Learner::Create({matrix})};
  learner->Configure(args);
  for (int i = 0; i < n_rounds; ++i) {
    learner->UpdateOneIter(i, matrix);
  }
  return learner;
}

inline std::vector<float> Margins(Learner* learner, std::shared_ptr<DMatrix> const& matrix) {
  HostDeviceVector<float> margins;
  learner->Predict(matrix, true, &margins, 0, 0);
  return margins.ConstHostVector();
}
}  // namespace xgboost::learner_test

#endif  // XGBOOST_TESTS_CPP_LEARNER_HELPERS_H_
