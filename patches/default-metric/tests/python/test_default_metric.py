"""The default metric follows the objective."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.mark.parametrize(
    ("named", "expected"), [({}, "@1.2"), ({"eval_metric": "tweedie-nloglik@1.5"}, "@1.5")]
)
def test_a_new_power_changes_the_metric_unless_the_user_named_it(named, expected):
    data = xgb.DMatrix(np.eye(4), [0, 1, 2, 3])
    booster = xgb.train({"objective": "reg:tweedie"} | named, data, 1)
    assert "@1.5" in booster.eval(data)
    booster.set_param("tweedie_variance_power", 1.2)
    assert booster.eval(data).count("@") == 1
    assert expected in booster.eval(data)
