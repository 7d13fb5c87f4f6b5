import numpy as np
import pytest
import xgboost

import losses
from problems import Problem

COX = next(b for b in losses.BUILTINS if b.params["objective"] == "survival:cox")


@pytest.fixture
def problem():
    return Problem.draw(COX, np.random.default_rng(0))


@pytest.mark.parametrize("spread", [0, 5, 300])
def test_the_metric_is_the_weighted_partial_likelihood_at_any_margins(problem, spread):
    problem.offset = spread * problem.features[:, 0]
    model = problem.train({}, 5)
    events = problem.weight @ (problem.label[:, 0] > 0)
    actual = float(model.eval(problem.matrix()).split(":")[1])
    assert actual == pytest.approx(problem.path(model)[-1] / events, rel=1e-9)


def test_weights_are_repeated_rows(problem):
    problem.weight = np.floor(problem.weight)
    rows = np.repeat(np.arange(400), problem.weight.astype(int))
    repeated = problem.matrix(rows)
    repeated.set_weight(np.ones(len(rows)))
    params = {"step_control": "none", "max_depth": 2}
    actual, expected = (problem.train(params, 10, data) for data in (problem.matrix(), repeated))
    np.testing.assert_allclose(actual.predict(repeated), expected.predict(repeated), rtol=1e-4)


def test_with_another_objective_the_metric_still_takes_hazard_ratios(problem):
    problem.offset = np.exp(problem.features[:, 0])
    params = {"objective": "reg:squarederror", "eval_metric": "cox-nloglik", "eta": 0}
    actual = float(xgboost.train(params, problem.matrix(), 1).eval(problem.matrix()).split(":")[1])
    expected = COX.total(problem.features[:, 0], problem.label, problem.weight)
    assert actual == pytest.approx(expected / (problem.weight @ (problem.label[:, 0] > 0)))
