"""Through `xgboost.dask`, workers fit the model that one process fits."""

from collections import Counter

import numpy as np
import pytest
import xgboost
from benchmarks import cluster
from xgboost import dask as dxgb

import losses
from problems import Problem

ROWS = 600
# The rows of each worker. None is a worker that holds only some of the evaluation set.
LAYOUTS = {
    "two": [slice(0, 300), slice(300, None)],
    "lopsided": [slice(0, 1), slice(1, 50), slice(50, None)],
    "empty": [slice(0, 50), None, slice(50, None)],
}
MODES = [("none", "tree"), ("guard", "tree")]
MODES += [(mode, scope) for mode in ("aicn", "ada_aicn") for scope in ("tree", "leaf")]


@pytest.fixture(scope="module")
def client():
    with cluster.start(3) as client:
        yield client


def coarse_problem(name, offset=False):
    rng = np.random.default_rng(0)
    problem = Problem.draw(next(b for b in losses.BUILTINS if str(b).startswith(name)), rng, ROWS)
    problem.features = problem.features.round()  # So that all sketches give the same bins.
    problem.categorical = False
    if name.startswith(("count:poisson", "reg:tweedie")):
        problem.label[:50] = 0
    if offset:
        problem.offset = rng.normal(3, 0.3, (ROWS, 1 + (name == "reg:normal")))
    return problem


def on_workers(client, problem, layout, params, rounds=4, evaluated=None, **options):
    shards = [rows and problem.fields(rows) for rows in LAYOUTS[layout]]
    data = cluster.matrix(client, shards)
    everywhere = [
        (evaluated or problem).fields(slice(i, None, len(shards))) for i in range(len(shards))
    ]
    evals = [(cluster.matrix(client, everywhere), "all")]
    params = problem.builtin.params | params
    return cluster.train(client, params, data, rounds, evals=evals, **options)


def assert_same_as_one_process(client, problem, layout, params, rounds=4, **options):
    with cluster.collective_calls(client) as calls:
        result = on_workers(client, problem, layout, params, rounds, **options)
    assert calls == [calls[0]] * len(LAYOUTS[layout])

    history = {}
    options |= {"evals": [(problem.matrix(), "all")], "verbose_eval": False}
    expected = problem.train(params, rounds, evals_result=history, **options)
    assert expected.get_score(), "A model without splits shows little."
    margins = (problem.margins(model)[-1] for model in (result["booster"], expected))
    np.testing.assert_allclose(*margins, rtol=1e-3, atol=1e-3)
    for name, scores in history["all"].items():
        np.testing.assert_allclose(result["history"]["all"][name], scores, rtol=1e-3)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("mode", "scope"), MODES)
def test_every_mode_with_credibility_and_an_offset(client, layout, mode, scope):
    params = {"step_control": mode, "step_scope": scope, "max_depth": 2}
    params |= {"eta": 0.5 if mode == "none" else 5, "eval_metric": "poisson-deviance"}
    problem = coarse_problem("count:poisson newton", offset=True)
    assert_same_as_one_process(client, problem, layout, params)


@pytest.mark.parametrize("name", ["binary:logistic", "multi:softprob", "reg:absoluteerror"])
@pytest.mark.parametrize(("mode", "scope"), [("guard", "tree"), ("ada_aicn", "leaf")])
def test_other_objectives_with_steps_that_are_too_long(client, name, mode, scope):
    params = {"step_control": mode, "step_scope": scope, "eta": 5, "max_depth": 2}
    assert_same_as_one_process(client, coarse_problem(name), "empty", params | {"base_score": 0.25})


@pytest.mark.filterwarnings("ignore:.*squaredlogerror` is now deprecated")
@pytest.mark.parametrize("name", [str(b) for b in losses.BUILTINS if "cox" not in str(b)])
def test_the_defaults_of_every_objective(client, name):
    assert_same_as_one_process(client, coarse_problem(name), "empty", {"max_depth": 2})


@pytest.mark.parametrize("returns", [2, 3])
def test_a_custom_objective_through_a_stall(client, returns):
    def huber(margin, data):
        return losses.huber(margin - data.get_label().astype(float))[:returns]

    params = {"max_depth": 2, "eta": 1, "base_score": -50}
    problem = coarse_problem("reg:squarederror")
    assert_same_as_one_process(client, problem, "empty", params, 8, obj=huber)


def test_the_estimator_takes_our_parameters(client):
    problem = coarse_problem("reg:tweedie", offset=True)
    params = {"objective": "reg:tweedie", "n_estimators": 4, "max_depth": 2, "credibility": 0.3}
    params |= {"step_control": "ada_aicn", "curvature": "halley", "hessian_ridge": 0.1}
    fields = cluster.spread(client, [problem.fields(rows) for rows in LAYOUTS["lopsided"]])
    models = (
        dxgb.DaskXGBRegressor(coll_cfg=cluster.COLLECTIVE, **params),
        xgboost.XGBRegressor(**params),
    )
    for model, f in zip(models, (fields, problem.fields()), strict=True):
        model.fit(f["data"], f["label"], sample_weight=f["weight"], base_margin=f["base_margin"])
    actual, expected = (problem.margins(model.get_booster())[-1] for model in models)
    np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-3)


def test_a_healthy_round_of_stumps_adds_one_small_sum(client):
    def count(params, rounds):
        with cluster.collective_calls(client) as calls:
            on_workers(client, problem, "two", params | {"max_depth": 1}, rounds)
        return Counter(calls[0])

    problem = coarse_problem("count:poisson bounded", offset=True)
    ours, plain = (
        count(p, 2) - count(p, 1) for p in ({}, {"step_control": "none", "credibility": 0})
    )
    assert ours == plain + Counter([("Allreduce", 72)])


@pytest.mark.parametrize("row", [10, 500])
@pytest.mark.parametrize("layout", ["lopsided", "empty"])
@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("label", -1, "label must be non-negative.* Found -1"),
        ("label", np.nan, "Label contains NaN"),
        ("offset", np.nan, "`base_margin` must not be NaN"),
        ("offset", -np.inf, "means no exposure"),
    ],
)
def test_bad_input_on_one_worker_gives_its_own_error(client, layout, row, field, value, message):
    problem, sound = (coarse_problem("count:poisson bounded", offset=True) for _ in range(2))
    problem.label[row], problem.weight[row] = 1, 1
    getattr(problem, field)[row] = value
    with pytest.raises(xgboost.core.XGBoostError, match=message):
        on_workers(client, problem, layout, {}, evaluated=sound)


def test_every_worker_is_free_after_each_of_many_failed_jobs(client):
    problem = coarse_problem("count:poisson bounded", offset=True)
    problem.label[500], problem.weight[500], problem.offset[500] = 1, 1, -np.inf
    data = cluster.matrix(client, [problem.fields(rows) for rows in LAYOUTS["lopsided"]])
    for _ in range(30):
        with pytest.raises(xgboost.core.XGBoostError, match="means no exposure"):
            cluster.train(client, problem.builtin.params, data, 3)
        for worker in client.nthreads():
            assert client.submit(abs, -1, workers=[worker], pure=False).result(timeout=30) == 1


def test_a_bad_gradient_on_one_worker_names_its_row(client):
    def broken(margin, _):
        return margin * (np.nan if len(margin) == 49 else 1), np.ones_like(margin)

    with pytest.raises(xgboost.core.XGBoostError, match="at row 0"):
        on_workers(client, coarse_problem("reg:squarederror"), "lopsided", {}, obj=broken)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("method", ["hist", "approx"])
def test_workers_agree_on_sets_of_levels(client, method, layout):
    rng = np.random.default_rng(0)
    level, x = rng.integers(0, 40, ROWS), rng.integers(0, 4, ROWS)
    counts = rng.poisson(3 * np.exp(0.3 * x + rng.normal(0, 0.7, 40)[level]))
    features, kinds = np.column_stack([level, x]).astype(float), {"feature_types": ["c", "q"]}
    shards = [rows and {"data": features[rows], "label": counts[rows]} for rows in LAYOUTS[layout]]
    params = {"objective": "count:poisson", "tree_method": method}
    shared = cluster.train(client, params, cluster.matrix(client, shards, **kinds), 5)["booster"]
    alone = xgboost.train(params, xgboost.DMatrix(features, counts, **kinds), 5)
    assert "," in alone.get_dump()[0].split("}")[0]
    np.testing.assert_allclose(*(m.inplace_predict(features) for m in (shared, alone)), rtol=1e-5)
