/**
 * Copyright 2027, XGBoost Contributors
 * \file label_unit.h
 * \brief A trait of objectives whose curvature depends on the unit of the labels.
 */
#ifndef XGBOOST_OBJECTIVE_LABEL_UNIT_H_
#define XGBOOST_OBJECTIVE_LABEL_UNIT_H_

namespace xgboost::obj {
/** @brief Marks an objective with an identity link and a curvature that fades as labels grow. */
class CurvatureFollowsLabelUnit {
 public:
  virtual ~CurvatureFollowsLabelUnit() = default;
};
}  // namespace xgboost::obj

#endif  // XGBOOST_OBJECTIVE_LABEL_UNIT_H_
