"""The intercept of the accelerated failure time model."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.mark.parametrize("log_time", [-15, 0, 20.5])
def test_it_is_the_mean_log_time(log_time):
    times = np.exp(log_time + np.array([-1.5, 1.5] * 4))
    data = xgb.DMatrix(np.zeros((8, 1)), label_lower_bound=times, label_upper_bound=times)
    model = xgb.train({"objective": "survival:aft", "eta": 0}, data, 1)
    assert model.predict(data, output_margin=True) == pytest.approx(log_time, abs=1e-3)
