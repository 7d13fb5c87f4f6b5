"""Default regularisation that is estimated from the data."""

import copy
import json
import pickle

import numpy as np
import pytest
import xgboost
from sklearn.base import clone
from sklearn.metrics import mean_tweedie_deviance

from problems import margins_by_round
from samples import FAMILY, claims, objective_name, tweedie
from steadyboost.checks import reference

FEATURES, LABEL, EXPOSURE = claims(zeros=False)
FEATURES = FEATURES.round(1)  # So that the bins do not depend on how the weights are rounded.
POISSON = {"objective": "count:poisson"}
FIXED = {"lambda": 1, "min_child_weight": 1, "min_split_loss": 0}


def data(label=LABEL, **fields):
    return xgboost.DMatrix(FEATURES, label, **fields)


def dump(params, matrix=None, rounds=6, **options):
    return xgboost.train(params, matrix or data(), rounds, **options).get_dump(with_stats=True)


def penalties(grad, hess, fit):
    """The rule of docs/defaults.md, written again."""
    grad, hess, fit = (values[hess > 0] for values in (grad, hess, fit))
    carriers = np.sum(grad**2) ** 2 / np.sum(grad**4)
    centred = grad - hess * grad.sum() / hess.sum()
    phi = np.sum(centred**2) / hess.sum() * (1 - carriers**-0.5)
    variance = np.cov(fit, aweights=hess, ddof=0)
    share = phi / (phi + variance * hess.mean())
    threshold = phi * (share * np.log1p(carriers) / 2 + min(1, 500 / len(grad)))
    values = 30 * phi / (variance + 0.03), phi * share, threshold
    return dict(zip(FIXED, map(float, values), strict=True))


@pytest.mark.parametrize("power", [1, 1.5, 2])
@pytest.mark.parametrize(
    ("strength", "given"),
    [
        (1, {}),
        (0.2, {}),
        (1, {"lambda": 1}),
        (1, {"min_split_loss": 0}),
        (2, {"min_child_weight": 1}),
    ],
)
def test_each_round_is_grown_with_the_documented_penalties(device, power, strength, given):
    weight, offset = np.abs(FEATURES[:, 2]), np.log(EXPOSURE)
    matrix = data(weight=weight, base_margin=offset)
    # These two grow trees with the penalties of the whole round in every node.
    method = "exact" if device == "cpu" else "hist"
    params = tweedie(power, max_depth=3, device=device, tree_method=method)
    model = xgboost.train(params | given | {"credibility": strength}, matrix, 6)
    margins = margins_by_round(model, matrix)
    for done in range(1, 6):
        pair = reference.gradient_pair(power, margins[done], LABEL, weight)
        estimate = penalties(*pair, margins[done] - offset)
        explicit = {name: max(strength, 1) * value for name, value in estimate.items()}
        explicit = explicit | {"lambda": strength * estimate["lambda"]} | given
        expected = xgboost.train(explicit, matrix, 1, xgb_model=model[:done])
        np.testing.assert_allclose(
            margins[done + 1], expected.predict(matrix, output_margin=True), atol=2e-6
        )


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
@pytest.mark.parametrize(
    "extra",
    [{}, {"subsample": 0.5, "sampling_method": "gradient_based"}, {"tree_method": "exact"}],
    ids=str,
)
@pytest.mark.parametrize(("label_unit", "weight_unit"), [(1e-9, 1), (1e9, 1), (1, 1e-9), (1, 1e9)])
def test_the_model_is_the_same_in_any_unit(params, extra, label_unit, weight_unit):
    usual, scaled = (
        xgboost.train(params | extra, data(LABEL * a, weight=EXPOSURE * b), 30).predict(data()) / a
        for a, b in ((1, 1), (label_unit, weight_unit))
    )
    assert usual.std() > 0.2 * usual.mean()
    np.testing.assert_allclose(scaled, usual, rtol=1e-4)


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
def test_rows_without_weight_change_nothing(params):
    kept = np.arange(len(LABEL)) % 3 > 0
    params = params | {"tree_method": "hist"}
    features = FEATURES.clip(-1, 1)
    forms = (
        xgboost.DMatrix(features, LABEL, weight=kept),
        xgboost.DMatrix(features[kept], LABEL[kept]),
    )
    np.testing.assert_allclose(
        *(xgboost.train(params, form, 20).inplace_predict(features) for form in forms), rtol=1e-5
    )


def held_out(power, label, features, **params):
    """Return the deviance on the second half of the rows, over that of a constant."""
    half = len(label) // 2
    model = xgboost.XGBRegressor(**tweedie(power), **params).fit(features[:half], label[:half])
    fitted, constant = (
        mean_tweedie_deviance(label[half:], mean, power=power)
        for mean in (model.predict(features[half:]), np.full(half, label[:half].mean()))
    )
    return fitted / constant


@pytest.mark.parametrize("rows", [600, 6000])
@pytest.mark.parametrize("power", [1, 1.5, 2])
def test_noise_is_left_alone(rows, power):
    rng = np.random.default_rng(0)
    features, label = rng.normal(size=(rows, 10)), rng.gamma(2, 500, rows)
    assert held_out(power, label, features) < 1.02
    assert held_out(power, label, features, credibility=0) > 1.2


def test_a_strong_signal_is_fitted_as_closely_as_with_fixed_defaults():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(8000, 5))
    label = rng.poisson(100 * np.exp(np.sin(2 * x[:, 0]) + 0.5 * x[:, 1] * (x[:, 2] > 0)))
    assert held_out(1, label, x) < 1.05 * held_out(1, label, x, credibility=0)


def test_one_huge_claim_does_not_hide_the_signal():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(8000, 3))
    label = rng.gamma(1, np.exp(x[:, 0]))
    label[0] = 3000
    assert held_out(1.5, label, x) < 0.6


@pytest.mark.parametrize("aliases", [FIXED, {"reg_lambda": 1, "min_child_weight": 1, "gamma": 0}])
def test_penalties_that_are_set_keep_their_meaning(aliases):
    assert dump(POISSON | aliases) == dump(POISSON | {"credibility": 0}) != dump(POISSON)


def through_config(model):
    again = xgboost.Booster(model_file=model.save_raw())
    again.load_config(model.save_config())
    return again


@pytest.mark.parametrize(
    "choice", [{}, {"credibility": 0}, {"credibility": 0.1}, {"lambda": 1}, {"gamma": 0}], ids=str
)
@pytest.mark.parametrize(
    "carry", [lambda m: pickle.loads(pickle.dumps(m)), copy.copy, through_config, lambda m: m[:3]]
)
def test_the_choice_survives(choice, carry):
    first = xgboost.train(POISSON | choice, data(), 3)
    assert dump({}, rounds=3, xgb_model=carry(first)) == dump(POISSON | choice)


def test_training_resumes_from_a_model_file():
    first = xgboost.train(POISSON, data(), 3)
    assert dump({}, rounds=3, xgb_model=first.save_raw()) == dump(POISSON)


@pytest.mark.parametrize("choice", [{}, {"credibility": 0.1}, {"reg_lambda": 1}], ids=str)
def test_a_fitted_estimator_clones_with_its_choice(choice):
    model = xgboost.XGBRegressor(n_estimators=6, **POISSON, **choice).fit(FEATURES, LABEL)
    again = clone(model).fit(FEATURES, LABEL).get_booster()
    assert again.get_dump(with_stats=True) == dump(POISSON | choice)


def test_configurations_from_elsewhere_are_followed():
    def resumed(edit):
        model = xgboost.Booster(POISSON, [data()])
        config = json.loads(model.save_config())
        edit(config["learner"])
        model.load_config(json.dumps(config))
        return dump({}, xgb_model=model)

    def set_lambda(learner):
        learner["gradient_booster"]["tree_train_param"] |= {"lambda": "7", "reg_lambda": "7"}

    assert resumed(set_lambda) == dump(POISSON | {"lambda": 7})
    assert resumed(lambda learner: learner.pop("credibility_param")) == dump(POISSON | FIXED)


def test_each_target_gets_its_own_estimate():
    labels = np.column_stack([LABEL, 1e-6 * LABEL])
    alone = xgboost.train(POISSON, data(), 10).predict(data())
    both = xgboost.train(POISSON, data(labels), 10).predict(data())
    np.testing.assert_allclose(both, np.outer(alone, [1, 1e-6]), rtol=1e-4)


def test_vector_leaves_add_up_their_targets():
    params = POISSON | {"multi_strategy": "multi_output_tree"}
    # Vector leaves have the same penalties in every node, as penalties that are set do.
    model, margin = None, np.full(len(LABEL), np.log(LABEL.mean()))
    for _ in range(10):
        explicit = penalties(*reference.gradient_pair(1, margin, LABEL, 1 + 0 * LABEL), margin)
        model = xgboost.train(POISSON | explicit, data(), 1, xgb_model=model)
        margin = model.predict(data(), output_margin=True).astype(float)
    alone = np.exp(margin)
    both = xgboost.train(params, data(np.column_stack([LABEL, LABEL])), 10).predict(data())
    np.testing.assert_allclose(both, np.outer(alone, [1, 1]), rtol=1e-4)


@pytest.mark.parametrize("objective", ["reg:pseudohubererror", "reg:normal"])
@pytest.mark.parametrize("unit", [1e4, 1e9])
def test_identity_links_learn_from_large_labels(objective, unit):
    signal = FEATURES[:, 0] + 0.1 * np.random.default_rng(0).normal(size=len(LABEL))

    def error(**params):
        model = xgboost.train({"objective": objective, **params}, data(unit * (10 + signal)), 50)
        mean = model.predict(data()).reshape(len(LABEL), -1)[:, 0]
        return np.abs(mean / unit - 10 - signal).mean()

    assert error() < 0.1
    assert error(credibility=0) > 0.15


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "strong"])
def test_a_bad_strength_is_refused_and_changes_nothing(value):
    model = xgboost.train(POISSON, data(), 3)
    with pytest.raises(xgboost.core.XGBoostError, match="credibility"):
        model.set_param({"credibility": value, "lambda": 1})
    assert dump({}, rounds=3, xgb_model=model) == dump(POISSON)


@pytest.mark.filterwarnings("ignore:.*gblinear")
@pytest.mark.parametrize(
    ("params", "custom"),
    [
        ({}, None),
        (POISSON | {"booster": "gblinear", "nthread": 1}, None),
        (POISSON, lambda m, _: (m - 1, m * 0 + 1)),
    ],
)
def test_asking_where_it_cannot_apply_is_an_error(params, custom):
    with pytest.raises(xgboost.core.XGBoostError, match="`credibility=1` applies only to"):
        dump(params | {"credibility": 1}, obj=custom)
    assert dump(params | {"credibility": 0}, obj=custom) == dump(params, obj=custom)
