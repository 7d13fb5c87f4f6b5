"""How tasks weigh and split their rows, and how the French data are tidied."""

import numpy as np
import pandas as pd
import pytest

from portfolios import french_look_alike
from steadyboost.datasets import Task, french_motor


def test_the_deviance_weighs_rates_by_exposure_times_weight():
    frame = pd.DataFrame({"x": 0, "claims": [0, 4, 9], "years": [1, 2, 3], "trust": [5, 2, 0]})
    task = Task.from_frame("", "poisson", frame, "claims", ["x"], exposure="years", weight="trust")
    assert task.weight.tolist() == [5, 4]
    # Against a rate of 2, the unit deviances of the rates 0 and 2 are 4 and 0.
    assert task.deviance(2) == pytest.approx(5 * 4 / 9)


@pytest.mark.parametrize(("number", "first_day"), [(0, 80), (1, 70), (6, 20)])
def test_each_split_by_time_tests_on_the_next_fifth(number, first_day):
    frame = pd.DataFrame({"day": np.arange(100), "claims": 1})
    task = Task.from_frame("", "poisson", frame, "claims", ["day"], time_column="day")
    train, test = (part.features["day"].tolist() for part in task.split(number))
    assert train == list(range(first_day))
    assert test == list(range(first_day, first_day + 20))


def test_the_french_labels_lose_the_quotes_that_openml_gives_them(tmp_path):
    policies, claims = french_look_alike(100)
    quoted = policies.assign(VehGas="'" + policies["VehGas"].astype(str) + "'")
    quoted.to_parquet(tmp_path / "fremtpl2.parquet")
    claims.to_parquet(tmp_path / "fremtpl2_sev.parquet")
    assert french_motor(tmp_path)[0]["VehGas"].tolist() == policies["VehGas"].tolist()
