"""Early stopping reads its direction from the words of a metric's name."""

import numpy as np
import pytest
import xgboost as xgb

HIGHER = "auc aucpr auc@3 auc_weighted pre pre@5 precision precision_at_k map map@3- mapk ndcg@5"
HIGHER += " ams@0.15 interval-regression-accuracy predictive_accuracy premium_gini"
LOWER = "rmse mape mape_weighted premium_error premium_gap pre_tax_gap prediction_loss auction_gap"
LOWER += " mapping_cost auc_loss precipitation_mae"


@pytest.mark.parametrize("name", HIGHER.split() + LOWER.split())
def test_the_best_round_of_a_rising_score(name):
    data, scores = xgb.DMatrix(np.eye(2), [0, 1]), iter(range(3))
    model = xgb.train(
        {"disable_default_eval_metric": True},
        data,
        3,
        evals=[(data, "valid")],
        custom_metric=lambda *_: (name, next(scores)),
        early_stopping_rounds=3,
        verbose_eval=False,
    )
    assert model.best_iteration == (2 if name in HIGHER.split() else 0)
