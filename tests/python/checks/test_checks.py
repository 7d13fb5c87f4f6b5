"""Each check of `steadyboost check` fails on the fault that it looks for."""

import numpy as np
import pytest
import xgboost

from steadyboost import _native
from steadyboost.checks import run_checks


@pytest.fixture
def failed_checks(monkeypatch):
    monkeypatch.setattr(_native, "instruction_sets", lambda: ["scalar"])
    return lambda: [result.name for result in run_checks() if not result.passed]


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"eta": 0.01}, "stumps reach the optimum"),
        ({"credibility": 0}, "the defaults work in any unit"),
        ({"step_control": "none"}, "the training loss never rises"),
        ({"step_control": "none"}, "an impossible offset is refused"),
    ],
)
def test_a_fault_in_training(monkeypatch, failed_checks, change, name):
    train = xgboost.train
    monkeypatch.setattr(xgboost, "train", lambda params, *rest: train(params | change, *rest))
    with np.errstate(all="ignore"):
        assert name in failed_checks()


def test_a_metric_that_is_slightly_off(monkeypatch, failed_checks):
    exact = _native.evaluate
    monkeypatch.setattr(_native, "evaluate", lambda *arguments: 0.99999 * exact(*arguments))
    assert failed_checks() == ["metrics"]


def test_a_transform_that_is_slightly_off(monkeypatch, failed_checks):
    exact = _native.Objective.transform
    monkeypatch.setattr(_native.Objective, "transform", lambda *a: 0.99999 * exact(*a))
    assert failed_checks() == ["prediction transform"]


def test_an_offset_that_does_not_reach_the_predictions(monkeypatch, failed_checks):
    original = xgboost.DMatrix.set_base_margin

    def only_once(data, margin):
        if not data.get_base_margin().size:
            original(data, margin)

    monkeypatch.setattr(xgboost.DMatrix, "set_base_margin", only_once)
    assert failed_checks() == ["predictions follow a new offset"]
