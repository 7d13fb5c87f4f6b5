"""Intercepts with an offset, below the floor of `base_score`, and for AFT."""

import pickle

import numpy as np
import pytest
import xgboost
from scipy.optimize import minimize_scalar

import losses
from samples import FAMILY, claims, objective_name, tweedie
from steadyboost.checks import reference

FEATURES, LABEL, EXPOSURE = claims(zeros=False)
FEATURES = FEATURES.round(1)
OFFSET = np.log(365 * EXPOSURE)
POISSON = {"objective": "count:poisson"}
pytestmark = pytest.mark.filterwarnings("ignore:.*(manually specified the `updater`|gblinear)")


def data(label=LABEL, offset=OFFSET, **fields):
    return xgboost.DMatrix(FEATURES, label, base_margin=offset, **fields)


def margins(model, matrix):
    return model.predict(matrix, output_margin=True)


@pytest.mark.parametrize("power", [1, 1.5, 2])
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"num_parallel_tree": 3},
        {"multi_strategy": "multi_output_tree"},
        {"step_control": "none"},
    ],
    ids=str,
)
def test_the_intercept_is_the_optimum_for_the_offset(device, power, params):
    label, offset = np.column_stack([LABEL, 1e-9 * LABEL[::-1]]), np.column_stack([OFFSET, -OFFSET])
    matrix = data(label, offset, weight=EXPOSURE)
    model = xgboost.train(tweedie(power, eta=0, device=device, **params), matrix, 2)
    a, b = reference.terms(power, offset, label, EXPOSURE[:, None])
    expected = offset + np.log(a.sum(axis=0) / b.sum(axis=0))
    np.testing.assert_allclose(margins(model, matrix), expected, atol=1e-5)


@pytest.mark.parametrize(
    "params", [{}, {"subsample": 0.5}, {"step_control": "ada_aicn"}, {"credibility": 0}], ids=str
)
def test_counts_with_an_offset_and_rates_with_weights_give_one_model(params):
    days = np.exp(OFFSET)
    offsets, weights = (
        xgboost.train(POISSON | params | {"max_depth": 3}, form, 30).inplace_predict(FEATURES)
        for form in (data(), data(LABEL / days, None, weight=days))
    )
    np.testing.assert_allclose(offsets, weights, rtol=1e-4)


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
@pytest.mark.parametrize("fitting", [{}, {"boost_from_average": 0}], ids=str)
def test_no_margin_means_an_offset_of_zero(params, fitting):
    model = xgboost.train(params | fitting, data(), 5)
    at_zero = model.predict(data(offset=0 * OFFSET))
    np.testing.assert_array_equal(model.predict(data(offset=None)), at_zero)
    np.testing.assert_array_equal(model.inplace_predict(FEATURES), at_zero)


@pytest.mark.parametrize(
    "params",
    [
        POISSON | {"base_score": 3},
        POISSON | {"boost_from_average": 0},
        POISSON | {"rate_drop": 0.1},
        POISSON | {"booster": "gblinear"},
        {"objective": "reg:squarederror"},
    ],
    ids=str,
)
def test_where_no_intercept_is_fitted(params):
    model = xgboost.train(params | {"eta": 0}, data(), 1)
    np.testing.assert_allclose(margins(model, data()), OFFSET, atol=1e-6)


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
def test_one_model_as_the_offset_of_the_next(params):
    label, off = LABEL * np.exp(2 * FEATURES[:, 1]), params | {"boost_from_average": 0}
    first, long = (xgboost.train(off, data(label), rounds) for rounds in (15, 30))
    stacked = data(label, margins(first, data()))
    np.testing.assert_array_equal(
        margins(xgboost.train(off, stacked, 15), stacked), margins(long, data())
    )


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
def test_a_model_trains_well_on_another_with_an_intercept_between(params):
    rng = np.random.default_rng(0)
    train, test = rng.normal(size=(2, 4000, 4))
    label, truth = (rng.gamma(5, np.exp(x[:, 0] + 0.5 * x[:, 1])) for x in (train, test))
    first, long = (xgboost.train(params, xgboost.DMatrix(train, label), n) for n in (3, 33))
    offsets = [first.inplace_predict(x, predict_type="margin") for x in (train, test)]
    second = xgboost.train(params, xgboost.DMatrix(train, label, base_margin=offsets[0]), 30)
    stacked, unbroken = (
        reference.metric("gamma-deviance", mean, truth)
        for mean in (
            second.inplace_predict(test, base_margin=offsets[1]),
            long.inplace_predict(test),
        )
    )
    assert stacked < 1.1 * unbroken


@pytest.mark.parametrize(
    "params", [{}, {"subsample": 0.5, "seed_per_iteration": True, "eta": 2}], ids=str
)
@pytest.mark.parametrize("rounds", [0, 1, 3])
def test_resuming_fits_the_intercept_once(params, rounds):
    first = xgboost.train(POISSON | params, data(), rounds)
    resumed = xgboost.train(params, data(), 6 - rounds, xgb_model=first.save_raw())
    assert resumed.save_raw() == xgboost.train(POISSON | params, data(), 6).save_raw()


def test_slices_and_contributions_hold_it():
    model = xgboost.train(POISSON, data(), 5)
    np.testing.assert_array_equal(
        model[:2].predict(data()), model.predict(data(), iteration_range=(0, 2))
    )
    total = model.predict(data(), pred_contribs=True).sum(axis=1)
    np.testing.assert_allclose(total, margins(model, data()), atol=1e-5)


@pytest.mark.parametrize(
    ("update", "tolerance"),
    [({"updater": "refresh"}, 1e-4), ({"updater": "prune", "gamma": 1e9}, 5)],
    ids=str,
)
def test_updating_the_trees_keeps_it(update, tolerance):
    # Like `refresh`, the exact method has the same penalties in every node.
    model = xgboost.train(POISSON | {"tree_method": "exact"}, data(), 5)
    saved = model[:5].save_raw()
    updated = xgboost.train({"process_type": "update", **update}, data(), 5, xgb_model=saved)
    np.testing.assert_allclose(margins(updated, data()), margins(model, data()), atol=tolerance)
    assert updated.predict(data()).sum() == pytest.approx(LABEL.sum(), rel=0.1)


def test_a_failed_first_round_leaves_nothing_behind():
    model = xgboost.Booster(
        POISSON | {"tree_method": "exact", "multi_strategy": "multi_output_tree"}
    )
    with pytest.raises(xgboost.core.XGBoostError, match="Only the hist tree method"):
        model.update(data(), 0)
    model.set_param("tree_method", "hist")
    model.boost(data(), 0, grad=0 * LABEL, hess=LABEL)
    np.testing.assert_allclose(margins(model, data()), OFFSET, atol=1e-6)


@pytest.mark.parametrize("params", FAMILY[:2], ids=objective_name)
def test_labels_that_are_all_zero_predict_next_to_nothing(params):
    predictions = xgboost.train(params, data(0 * LABEL), 3).predict(data())
    assert ((predictions > 0) & (predictions < 1e-3)).all()


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
def test_a_tiny_intercept_is_not_floored(params):
    matrix = data(1e-9 * LABEL, None)
    for given, expected in (({}, 1e-9 * LABEL.mean()), ({"base_score": 1e-12}, 1e-12)):
        model = xgboost.train(params | given | {"eta": 0}, matrix, 1)
        np.testing.assert_allclose(model.predict(matrix), expected, rtol=1e-5)


def test_a_loaded_estimator_fits_an_intercept_again(tmp_path):
    model = xgboost.XGBRegressor(**POISSON).fit(FEATURES, LABEL, base_margin=OFFSET)
    model.save_model(tmp_path / "model.json")
    loaded = xgboost.XGBRegressor()
    loaded.load_model(tmp_path / "model.json")
    loaded.fit(FEATURES, LABEL, base_margin=OFFSET)
    np.testing.assert_array_equal(loaded.predict(FEATURES), model.predict(FEATURES))


@pytest.mark.parametrize("params", [*FAMILY, POISSON | {"base_score": 1}], ids=str)
def test_an_evaluation_set_needs_the_offset_too(params):
    bare, message = data(offset=None), "`base_margin`, but the evaluation set `valid` has none"
    with pytest.raises(xgboost.core.XGBoostError, match=message):
        xgboost.train(params, data(), 2, evals=[(data(), "train"), (bare, "valid")])
    model = xgboost.train(params, data(), 2)
    for again in (pickle.loads(pickle.dumps(model)), xgboost.Booster(model_file=model.save_raw())):
        with pytest.raises(xgboost.core.XGBoostError, match=message):
            again.eval(bare, "valid")
    model.update(bare, 2)
    assert "valid" in model.eval(bare, "valid")


def test_other_objectives_may_evaluate_without_it():
    assert "rmse" in xgboost.train({}, data(), 1).eval(data(offset=None))


@pytest.mark.parametrize("builtin", [b for b in losses.BUILTINS if "aft" in str(b)], ids=str)
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_aft_starts_from_the_best_constant(builtin, unit):
    bounds = unit * builtin.draw(np.random.default_rng(0), 0.2 * FEATURES[:, 0])
    lower, upper = bounds.T.copy()
    matrix = data(None, None, weight=EXPOSURE, label_lower_bound=lower, label_upper_bound=upper)
    model = xgboost.train(builtin.params | {"eta": 0}, matrix, 1)
    best = minimize_scalar(
        lambda m: builtin.total(np.full(len(lower), m), bounds, EXPOSURE),
        bounds=np.log(unit) + np.array([-5, 5]),
    )
    np.testing.assert_allclose(margins(model, matrix), best.x, atol=0.02)
