/**
 * Copyright 2027, XGBoost Contributors
 * \file score_format.h
 * \brief Writes scores so that small ones keep their digits.
 */
#ifndef XGBOOST_METRIC_SCORE_FORMAT_H_
#define XGBOOST_METRIC_SCORE_FORMAT_H_

#include <cmath>    // for abs
#include <ios>      // for ios_base
#include <locale>   // for num_put
#include <ostream>  // for ostream

#include "xgboost/base.h"  // for kRtEps

namespace xgboost::metric {
/** @brief Use scientific notation where a fixed number of decimals would be mostly zeros. */
inline void KeepDigitsOfSmallScores(std::ostream* os) {
  class Format : public std::num_put<char> {
   protected:
    using num_put::do_put;
    iter_type do_put(iter_type out, std::ios_base& stream, char fill, double score) const override {
      auto is_small = score != 0 && std::abs(score) < kRtEps;
      stream.setf(is_small ? std::ios::scientific : std::ios::fixed, std::ios::floatfield);
      return num_put::do_put(out, stream, fill, score);
    }
  };
  os->imbue(std::locale{os->getloc(), new Format});  // The locale owns it.
}
}  // namespace xgboost::metric

#endif  // XGBOOST_METRIC_SCORE_FORMAT_H_
