"""Values that no bound catches are refused, and change nothing."""

import numpy as np
import pytest
import xgboost as xgb

DATA = xgb.DMatrix(np.eye(4), np.arange(4))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("eta", np.inf),
        ("learning_rate", np.nan),
        ("lambda", np.nan),
        ("subsample", np.nan),
        ("min_child_weight", np.nan),
    ],
)
def test_it_is_refused(name, value):
    model = xgb.train({}, DATA, 1)
    before = model.save_config()
    with pytest.raises(ValueError, match=f"`{name}` must be a finite number"):
        model.set_param({"max_depth": 2, name: value})
    assert model.save_config() == before


def test_an_infinite_penalty_is_legal():
    assert xgb.train({"gamma": np.inf}, DATA, 1).get_score() == {}
