"""Early stopping refuses a score that it cannot compare."""

import numpy as np
import pytest
import xgboost as xgb

DATA = xgb.DMatrix(np.eye(6), np.arange(6))


def train(scores, **options):
    scores = iter(scores)
    options |= {"custom_metric": lambda *_: ("mine", next(scores)), "verbose_eval": False}
    return xgb.train({}, DATA, 3, evals=[(DATA, "valid")], **options)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("round_", [0, 2])
def test_it_is_an_error(bad, round_):
    with pytest.raises(ValueError, match=f"`mine` on `valid` is {bad} in round {round_}"):
        train([1] * round_ + [bad] * 3, early_stopping_rounds=5)


def test_it_is_an_error_in_cross_validation():
    with pytest.raises(ValueError, match="needs a finite score"):
        xgb.cv({}, DATA, 3, custom_metric=lambda *_: ("mine", np.nan), early_stopping_rounds=2)


def test_a_metric_that_is_not_watched_may_be_anything():
    stopping = xgb.callback.EarlyStopping(rounds=2, metric_name="rmse")
    assert train([np.nan] * 3, callbacks=[stopping]).best_iteration == 2
