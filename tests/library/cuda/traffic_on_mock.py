"""What a round copies between the host and the device. test_mock_gpu.py runs this on the mock.

Upstream's tree grower and predictor are not counted, since the mock replaces them.
"""

import mock_gpu
import numpy as np
import pytest
import xgboost

ROWS = 4000
# The first rounds bring the fields to the device.
FIRST_ROUNDS, STEADY_ROUNDS = 2, 3

rng = np.random.default_rng(0)
FEATURES = rng.normal(size=(ROWS, 3))
WEIGHT = rng.uniform(0.5, 2, ROWS)
AMOUNT = rng.gamma(2, np.exp(FEATURES[:, 0]) / 2)
AMOUNTS, EVENTS = {"label": AMOUNT}, {"label": AMOUNT > 1}
CLASSES = {"label": np.digitize(AMOUNT, [1, 2])}

# This leaves out the deprecated names, and the ranking objectives, which the mock cannot compile.
OBJECTIVES = {
    "count:poisson": ({}, {"label": rng.poisson(AMOUNT)}),
    "reg:gamma": ({}, AMOUNTS),
    "reg:tweedie": ({}, AMOUNTS),
    "reg:squarederror": ({}, AMOUNTS),
    "reg:squaredlog1perror": ({}, AMOUNTS),
    "reg:pseudohubererror": ({}, AMOUNTS),
    "reg:absoluteerror": ({}, AMOUNTS),
    "reg:quantileerror": ({"quantile_alpha": [0.2, 0.7]}, AMOUNTS),
    "reg:expectileerror": ({"expectile_alpha": [0.2, 0.7]}, AMOUNTS),
    "reg:normal": ({}, AMOUNTS),
    "reg:logistic": ({}, EVENTS),
    "binary:logistic": ({}, EVENTS),
    "binary:hinge": ({}, EVENTS),
    "multi:softmax": ({"num_class": 3}, CLASSES),
    "multi:softprob": ({"num_class": 3}, CLASSES),
    "survival:aft": ({}, {"label_lower_bound": AMOUNT, "label_upper_bound": AMOUNT}),
}
SETTINGS = [
    {},
    {"eta": 4, "subsample": 0.5},
    {"step_control": "ada_aicn", "step_scope": "leaf", "hessian_ridge": 0.5},
]


def bytes_in_steady_rounds(params, fields):
    data = xgboost.DMatrix(FEATURES, **fields)
    model = xgboost.Booster(params | {"device": "cuda", "max_depth": 2, "nthread": 1}, [data])
    totals = []
    for i in range(FIRST_ROUNDS + STEADY_ROUNDS):
        model.update(data, i)
        totals.append(mock_gpu.bytes_transferred())
    return np.diff(totals)[-STEADY_ROUNDS:]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_round_copies_less_than_a_byte_per_row(objective, settings):
    params, fields = OBJECTIVES[objective]
    params = params | settings | {"objective": objective}
    assert bytes_in_steady_rounds(params, fields | {"weight": WEIGHT}).max() < ROWS


@pytest.mark.parametrize("objective", ["count:poisson", "reg:squarederror", "binary:logistic"])
def test_an_offset_is_not_copied_again(objective):
    fields = OBJECTIVES[objective][1] | {"base_margin": np.log(WEIGHT)}
    assert bytes_in_steady_rounds({"objective": objective}, fields).max() < ROWS


def test_cox_copies_its_margins_and_its_gradient():
    """Cox works on the host, as in stock, which shows that both directions are counted."""
    margin_and_pair = 3 * np.float32().nbytes
    copied = bytes_in_steady_rounds({"objective": "survival:cox"}, AMOUNTS)
    assert copied.min() >= margin_and_pair * ROWS
