"""Workers, here threads that talk over loopback, fit the model that one process fits."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xgboost

import losses
from problems import Problem

pytestmark = pytest.mark.filterwarnings("ignore:.*Empty dataset")
SHARDS = [slice(0, 50), slice(50, 50), slice(50, None)]
NAMES = ["count:poisson newton", "binary:logistic", "multi:softprob 3", "reg:absoluteerror"]


def on_workers(train):
    tracker = xgboost.RabitTracker(n_workers=len(SHARDS), host_ip="127.0.0.1")
    tracker.start()

    def work(rows):
        with xgboost.collective.CommunicatorContext(**tracker.worker_args(), dmlc_timeout=20):
            try:
                return train(rows)
            except xgboost.core.XGBoostError as error:
                return error

    with ThreadPoolExecutor(len(SHARDS)) as pool:
        results = list(pool.map(work, SHARDS))
    tracker.wait_for()
    return results


def coarse_problem(name):
    problem = Problem.draw(
        next(b for b in losses.BUILTINS if str(b) == name), np.random.default_rng(0), rows=600
    )
    problem.features = problem.features.round()  # So that all sketches give the same bins.
    problem.categorical = False
    return problem


def assert_same_as_one_process(problem, train):
    models = on_workers(train)
    assert all(model.get_dump() == models[0].get_dump() for model in models)
    actual, expected = (problem.margins(model)[-1] for model in (models[0], train(slice(None))))
    np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("mode", "scope"),
    [("guard", "tree"), ("aicn", "leaf"), ("ada_aicn", "tree"), ("ada_aicn", "leaf")],
)
def test_builtin_objectives(name, mode, scope):
    problem = coarse_problem(name)
    params = {"step_control": mode, "step_scope": scope, "eta": 5, "max_depth": 2}
    params["base_score"] = 0.25
    assert_same_as_one_process(problem, lambda rows: problem.train(params, 4, problem.matrix(rows)))


@pytest.mark.parametrize("returns", [2, 3])
def test_a_custom_objective_through_a_stall(returns):
    problem = coarse_problem("reg:squarederror")

    def huber(margin, data):
        return losses.huber(margin - data.get_label().astype(float))[:returns]

    params = {"max_depth": 2, "eta": 1, "base_score": -50}
    assert_same_as_one_process(
        problem, lambda rows: problem.train(params, 8, problem.matrix(rows), obj=huber)
    )


def test_a_bad_gradient_on_one_worker_fails_them_all():
    problem = coarse_problem("reg:squarederror")

    def broken(margin, _):
        return margin * (np.nan if len(margin) == 50 else 1), np.ones_like(margin)

    errors = on_workers(lambda rows: problem.train({}, 2, problem.matrix(rows), obj=broken))
    assert "at row 0" in str(errors[0])
    assert all("on another worker" in str(error) for error in errors[1:])


@pytest.mark.parametrize("name", ["count:poisson newton", "reg:pseudohubererror", "reg:normal"])
def test_the_estimated_defaults_and_the_intercept_of_an_offset(name):
    problem = coarse_problem(name)
    problem.offset = np.random.default_rng(0).normal(3, 0.3, (600, 1 + (name == "reg:normal")))

    def train(rows):
        data = problem.matrix(rows)
        return problem.train({"max_depth": 2}, 4, data, evals=[(data, "train")], verbose_eval=False)

    assert_same_as_one_process(problem, train)
