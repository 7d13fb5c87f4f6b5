"""The guard on built-in objectives: the loss never rises, and fine rounds are not touched."""

import json
import pickle
from itertools import takewhile

import numpy as np
import pytest
import xgboost

from losses import BUILTINS
from problems import Problem, rises
from samples import claims, tweedie

pytestmark = pytest.mark.filterwarnings("ignore:.*is now deprecated")
each_builtin = pytest.mark.parametrize("builtin", BUILTINS, ids=str)
LOGISTIC = next(b for b in BUILTINS if b.params == {"objective": "binary:logistic"})


def random_case(builtin, seed):
    rng = np.random.default_rng([seed, BUILTINS.index(builtin)])

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    problem = Problem.draw(builtin, rng, targets=pick(1, 1, 2) if builtin.several_targets else 1)
    params = {
        "seed": seed,
        "eta": (0.3, 1, 30, 2.5, 1, 300)[seed % 6],
        "max_depth": pick(1, 3, 6),
        "lambda": pick(0, 1e-3, 1),
        "min_child_weight": pick(0, 1e-3, 1),
        "alpha": pick(0, 0, 0.5),
        "gamma": pick(0, 0, 0.3),
        "max_delta_step": pick(0, 0, 0, 2),
        "subsample": pick(1, 1, 0.3),
        "colsample_bytree": pick(1, 0.5),
        "num_parallel_tree": pick(1, 1, 1, 3),
        "hessian_ridge": pick(0, 0, 1e-3),
        "monotone_constraints": pick("()", "()", "(1,-1,0,0)"),
        "tree_method": pick("hist", "hist", "approx", "exact"),
    }
    problem.categorical = params["tree_method"] != "exact"
    if params["tree_method"] == "hist":
        params["multi_strategy"] = pick("one_output_per_tree", "multi_output_tree")
    if pick(False, False, True) and builtin.params["objective"] != "reg:squaredlogerror":
        start = problem.margins(problem.train({}, 1))[0]
        problem.offset = start + rng.normal(0, 3) + rng.normal(0, 0.5, start.shape)
    return problem, params


def path_from_intercept(problem, model):
    """Return the losses. An offset's intercept is in the first tree, but is no gain of its own."""
    path = problem.path(model)
    path[0] = problem.path(problem.train({"eta": 0, "step_control": "none"}, 1))[1]
    return path


@each_builtin
@pytest.mark.parametrize(
    "mode",
    [{}, {"step_control": "ada_aicn"}, {"step_control": "ada_aicn", "step_scope": "leaf"}],
    ids=str,
)
def test_no_round_raises_the_loss(builtin, mode):
    for seed in range(8):
        problem, params = random_case(builtin, seed)
        path = path_from_intercept(problem, problem.train(params | mode, 10))
        assert not rises(path).any(), (params, path)


def unguarded(builtin, seed):
    """Return a random case, and its model and path of losses without the guard."""
    problem, params = random_case(builtin, seed)
    model = problem.train(params | {"step_control": "none"}, 10)
    return problem, params, model, path_from_intercept(problem, model)


@each_builtin
def test_the_same_cases_do_rise_without_it(builtin):
    assert any(rises(unguarded(builtin, seed)[-1]).any() for seed in range(8))


def trees_before_any_trouble(model, path):
    """Return the trees up to the first round that gains nothing, or tree that has no split.

    Either may be a stall, which the guard ends.
    """
    gains = path[1:] < path[:-1] * (1 - 1e-9 * np.sign(path[:-1]))
    trees = model.get_dump()
    n_fine = np.append(gains, False).argmin() * len(trees) // len(gains)
    return list(takewhile(lambda tree: "yes=" in tree, trees[:n_fine]))


@each_builtin
def test_rounds_are_untouched_until_the_first_that_rises(builtin):
    # About half of the cases go wrong in their first round, and so have nothing to compare.
    compared = 0
    for seed in range(100):
        problem, params, *plain = unguarded(builtin, seed)
        if fine := trees_before_any_trouble(*plain):
            assert problem.train(params, 10).get_dump()[: len(fine)] == fine, params
            if (compared := compared + 1) == 8:
                break
    assert compared == 8


@each_builtin
@pytest.mark.parametrize("params", [{}, {"subsample": 0.8, "eta": 0.1}], ids=str)
def test_it_does_not_cost_progress(builtin, params):
    problem = Problem.draw(builtin, np.random.default_rng(0), rows=1000)
    guarded, plain = (
        problem.path(problem.train(params | {"step_control": mode}, 40))
        for mode in ("guard", "none")
    )
    assert guarded[0] - guarded[-1] >= 0.9 * np.nan_to_num(plain[0] - plain[-1], nan=0)
    assert guarded[-1] < guarded[0]


@pytest.mark.parametrize("mode", ["guard", "aicn", "ada_aicn"])
def test_monotone_constraints_still_hold(mode):
    problem = Problem.draw(LOGISTIC, np.random.default_rng(0), rows=2000)
    params = {"monotone_constraints": "(1,0,0,0)", "eta": 3, "lambda": 0, "min_child_weight": 0}
    model = problem.train(params | {"step_control": mode, "step_scope": "leaf"}, 20)
    margins = []
    for value in np.linspace(-3, 3, 31):
        problem.features[:, 0] = value
        margins.append(model.predict(problem.matrix(), output_margin=True))
    assert np.diff(margins, axis=0).min() >= 0
    assert np.ptp(margins, axis=0).mean() > 0.1


def test_only_the_leaves_that_rise_are_shortened():
    # Newton's step is far too long for the first group, and right for the second.
    data = xgboost.DMatrix([[0], [1]], [100, 1.5])
    params = {"objective": "count:poisson", "curvature": "newton", "base_score": 1}
    params |= {"eta": 1, "lambda": 0, "min_child_weight": 0}
    margin = xgboost.train(params, data, 1).predict(data, output_margin=True)
    assert margin[0] == pytest.approx(np.log(100), rel=0.5)
    assert margin[1] == 0.5


def test_a_round_with_no_descent_adds_a_tree_that_does_nothing():
    # The start is the optimum of all rows, so no tree grown on a sample can improve on it.
    data = xgboost.DMatrix(np.zeros((100, 1)), np.arange(100) % 2)
    model = xgboost.train({"subsample": 0.3, "base_score": 0.5}, data, 5)
    assert model.num_boosted_rounds() == 5
    assert (model.trees_to_dataframe()["Gain"] == 0).all()


@pytest.mark.parametrize("power", [1, 1.5])
def test_leaves_stay_in_their_certified_range(power):
    features, label, _ = claims()
    data = xgboost.DMatrix(features, label.round() * (features[:, 3] < 0.5))
    params = tweedie(power, eta=1, reg_lambda=0, min_child_weight=0, credibility=0, nthread=1)

    def overreach(mode):
        model = json.loads(xgboost.train(params | mode, data, 150).save_raw("json"))
        trees = model["learner"]["gradient_booster"]["model"]["trees"]
        leaves = np.concatenate(
            [np.array(t["split_conditions"])[np.array(t["left_children"]) < 0] for t in trees]
        )
        return max(leaves.min() * (power - 3) / 3, leaves.max() * power / 3)

    assert overreach({}) <= 1.0001 < overreach({"step_control": "none"})


@pytest.mark.parametrize("matrix", [xgboost.DMatrix, xgboost.ExtMemQuantileDMatrix])
def test_external_memory(tmp_path, matrix):
    problem = Problem.draw(LOGISTIC, np.random.default_rng(0), rows=1500)

    class Batches(xgboost.DataIter):
        done = 0

        def next(self, input_data):
            if self.done == 1500:
                return False
            input_data(**problem.fields(slice(self.done, self.done + 500)))
            self.done += 500
            return True

        def reset(self):
            self.done = 0

    data = matrix(Batches(cache_prefix=str(tmp_path / "cache")), enable_categorical=True)
    for mode, rising in [("guard", False), ("ada_aicn", False), ("none", True)]:
        model = problem.train({"eta": 3, "subsample": 0.7, "step_control": mode}, 10, data)
        assert rises(problem.path(model)).any() == rising


@pytest.mark.parametrize("mode", ["guard", "aicn", "ada_aicn"])
@pytest.mark.parametrize("carry", [lambda m: pickle.loads(pickle.dumps(m)), lambda m: m.save_raw()])
def test_continued_training_equals_one_longer_run(mode, carry):
    problem = Problem.draw(LOGISTIC, np.random.default_rng(0))
    params = {"step_control": mode, "cubic_constant": 3, "eta": 2}
    continued = problem.train(params, 5, xgb_model=carry(problem.train(params, 5)))
    assert continued.get_dump() == problem.train(params, 10).get_dump()


@pytest.mark.parametrize(
    "change",
    [
        lambda data, model: data.set_label(1 - data.get_label()),
        lambda data, model: data.set_weight(data.get_weight()[::-1].copy()),
        lambda data, model: data.set_base_margin(np.ones(data.num_row())),
        lambda data, model: model.set_param("scale_pos_weight", 4),
        lambda data, model: model.set_param("base_score", 0.4),
        lambda data, model: model.set_param("eta", 0.1),
        lambda data, model: model.boost(data, 3, grad=data.get_label(), hess=data.get_weight()),
        lambda data, model: model.update(data.slice(np.arange(200)), 3),
        lambda data, model: model.update(data, 3, lambda m, _: (m, np.ones_like(m))),
    ],
)
def test_the_gradient_computed_ahead_is_never_stale(change):
    problem = Problem.draw(LOGISTIC, np.random.default_rng(0))
    data = problem.matrix()
    # A constraint keeps the guard from proving descent by the leaves alone.
    model = xgboost.Booster(LOGISTIC.params | {"monotone_constraints": "(1,0,0,0)"}, [data])
    for i in range(3):
        model.update(data, i)
    change(data, model)
    fresh = model.copy()
    for each in (model, fresh):
        each.update(data, 4)
    assert model.get_dump() == fresh.get_dump()


def test_an_offset_that_makes_the_gradient_infinite_is_named():
    offset = np.where(np.arange(20) == 7, -np.inf, 0)
    data = xgboost.DMatrix(np.zeros((20, 1)), np.ones(20), base_margin=offset)
    for objective in ("reg:squarederror", "survival:cox"):
        with pytest.raises(xgboost.core.XGBoostError, match=r"-inf.* at row 7"):
            xgboost.train({"objective": objective}, data, 1)
