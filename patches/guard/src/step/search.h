/**
 * Copyright 2027, XGBoost Contributors
 * \file search.h
 * \brief The guard's search for a shorter step.
 */
#ifndef XGBOOST_STEP_SEARCH_H_
#define XGBOOST_STEP_SEARCH_H_

#include <cmath>  // for ldexp

namespace xgboost::step {
/**
 * @brief Finds how often one part has to be halved, in few trials even if the answer is large.
 *
 * It doubles the number of halvings until a trial descends, and then bisects back to the least
 * number that does. Such a step may still end far beyond the minimum. So if there is a loss to
 * compare, the search also tries one more halving, and keeps the better of the two.
 */
class Search {
 public:
  /** @param limit A trial descends if its value is below this. */
  Search(double limit, int max_halvings, bool has_loss)
      : limit_{limit}, max_halvings_{max_halvings}, may_refine_{has_loss} {}

  [[nodiscard]] bool Open() const { return next_ != 0; }
  /** @brief The factor to try while the search is open, and afterwards its result. */
  [[nodiscard]] double Factor() const { return this->Open() ? std::ldexp(1.0, -next_) : result_; }
  void Close(double factor) {
    result_ = factor;
    next_ = 0;
  }

  void Report(double value) {
    auto is_extra_halving = descends_ != 0 && next_ > descends_;
    if (is_extra_halving) {
      return this->Close(value < value_ ? this->Factor() : result_);
    }
    if (value < limit_) {
      descends_ = next_;
      value_ = value;
      result_ = this->Factor();
    } else {
      rises_ = next_;
    }
    if (descends_ == 0) {
      next_ = rises_ < max_halvings_ ? 2 * rises_ : 0;
    } else if (descends_ - rises_ > 1) {
      next_ = (rises_ + descends_) / 2;
    } else {
      next_ = may_refine_ ? descends_ + 1 : 0;
    }
  }

 private:
  double limit_;
  int max_halvings_;
  bool may_refine_;
  int next_{1};      // The number of halvings to try next, or 0 once the search has ended.
  int rises_{0};     // The most halvings known to be too few.
  int descends_{0};  // The fewest known to be enough, or 0 if none is known yet.
  double value_{0};
  double result_{0};
};
}  // namespace xgboost::step

#endif  // XGBOOST_STEP_SEARCH_H_
