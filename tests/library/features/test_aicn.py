"""Both AICN modes against an independent NumPy version of the published rules."""

import numpy as np
import pytest
import xgboost
from scipy import special

import losses
from steadyboost import StepLog
from steadyboost.checks import reference

RNG = np.random.default_rng(0)
FEATURES = RNG.normal(size=(600, 3))
SIGNAL = FEATURES[:, 0] - 0.7 * (FEATURES[:, 1] > 0)
WEIGHT = RNG.choice([0.5, 1, 2], 600)
REAL = (2 * SIGNAL + RNG.normal(size=600)).astype(np.float32)


# Each gives (gradient, curvature) at the round's margins, and the loss that the rule tests.
def pseudo_huber(margin, label):
    root = np.hypot(1, margin - label)
    return (margin - label) / root, root**-3, lambda m: losses.pseudo_huber(m, label)


def logistic(margin, label):
    p = special.expit(margin)
    return p - label, p * (1 - p), lambda m: losses.logistic(m, label)


def poisson(margin, label):
    pair = reference.gradient_pair(1, margin, label, curvature="newton")
    return *pair, lambda m: reference.loss(1, m, label)


def fair(margin, label):
    return *losses.fair(margin - label)[:2], lambda m: losses.fair(m - label)[2]


def absolute(margin, label):
    scale = np.average(np.sqrt(np.abs(margin - label)), weights=WEIGHT) ** 2
    curvature = scale / np.hypot(scale, margin - label)
    return curvature * (margin - label), curvature, lambda m: scale * np.hypot(scale, m - label)


CASES = [
    (pseudo_huber, {"objective": "reg:pseudohubererror", "curvature": "newton"}, REAL),
    (logistic, {"objective": "binary:logistic"}, RNG.random(600) < special.expit(2 * SIGNAL - 3)),
    (poisson, {"objective": "count:poisson", "curvature": "newton"}, RNG.poisson(np.exp(SIGNAL))),
    (absolute, {"objective": "reg:absoluteerror"}, REAL),
    (fair, {}, REAL),
]


def damping(constant, delta):
    return 2 / (1 + np.sqrt(1 + 2 * constant * delta))


def adapt(constant, delta, loss, margin, step, rows):
    while True:
        alpha = damping(constant, delta)
        change = WEIGHT[rows] @ (loss(margin + alpha * step) - loss(margin))[rows]
        if change <= alpha * (alpha - 4) * delta**2 / 6:
            return constant
        constant *= 2


@pytest.mark.parametrize(
    ("objective", "params", "label"), CASES, ids=[c[0].__name__ for c in CASES]
)
@pytest.mark.parametrize("mode", ["aicn", "ada_aicn"])
@pytest.mark.parametrize("scope", ["tree", "leaf"])
@pytest.mark.parametrize("eta", [0.25, 1])
def test_every_factor_agrees(objective, params, label, mode, scope, eta):
    ridge, l2, constant = 1e-3, 0.5, 4
    params = params | {"step_control": mode, "step_scope": scope, "cubic_constant": constant}
    params |= {"eta": eta, "max_depth": 3, "lambda": l2, "hessian_ridge": ridge}
    params |= {"boost_from_average": 0}

    def custom(margin, _):
        return [WEIGHT * values for values in losses.fair(margin.astype(float) - label)]

    data = xgboost.DMatrix(FEATURES, label, weight=WEIGHT, base_margin=np.zeros(600))
    log = StepLog()
    model = xgboost.train(
        params, data, 12, obj=custom if objective is fair else None, callbacks=[log]
    )
    values = model.trees_to_dataframe().set_index(["Tree", "Node"])["Gain"]

    margin = np.zeros(600)
    for k, leaf in enumerate(model.predict(data, pred_leaf=True).astype(int).T):
        grad, hess, loss = objective(margin, label)
        grad, hess = WEIGHT * grad, WEIGHT * (hess + ridge)
        step = (-np.bincount(leaf, grad) / (np.bincount(leaf, hess) + l2))[leaf]
        delta = np.sqrt(abs(grad @ step))
        parts = [leaf == i for i in np.unique(leaf)] if scope == "leaf" else [leaf >= 0]
        deltas = [np.sqrt(abs(grad[rows] @ step[rows])) for rows in parts]
        constants = [constant] * len(parts)
        if mode == "ada_aicn":
            first = max(constant, 1e-6 / delta)
            constants = [
                adapt(first, d, loss, margin, step, rows)
                for d, rows in zip(deltas, parts, strict=True)
            ]
            constant = np.median(constants) / 4
            assert log.to_frame()["trials"][k] == 1 + round(np.log2(max(constants) / first))
        alpha = damping(np.array(constants), deltas) @ np.array(parts)

        np.testing.assert_allclose(values[k][leaf], eta * alpha * step, rtol=1e-4, atol=1e-7)
        row = log.to_frame().loc[k]
        assert row["delta"] == pytest.approx(delta, rel=1e-5)
        assert row["cubic_constant"] == pytest.approx(np.median(constants), rel=1e-5)
        assert row["alpha"] == pytest.approx(np.average(alpha, weights=grad * step), rel=1e-4)
        assert row["cosine"] == pytest.approx(delta / np.sqrt(np.sum(grad**2 / hess)), rel=1e-5)
        margin = model.predict(data, output_margin=True, iteration_range=(0, k + 1)).astype(float)


@pytest.mark.parametrize(
    "params",
    [
        {"objective": "multi:softprob", "num_class": 3},
        {"objective": "survival:cox"},
        {"num_parallel_tree": 2},
        {"monotone_constraints": "(1,0,0)"},
    ],
    ids=str,
)
@pytest.mark.parametrize("mode", ["aicn", "ada_aicn"])
def test_where_leaves_are_not_free_the_round_takes_one_factor(params, mode):
    data = xgboost.DMatrix(FEATURES, np.digitize(REAL, [-1, 1]))
    tree, leaf = (
        xgboost.train(params | {"step_control": mode, "step_scope": scope}, data, 3).get_dump()
        for scope in ("tree", "leaf")
    )
    assert tree == leaf


def test_delta_sums_over_all_rows_and_all_trees_of_a_round():
    label = np.column_stack([REAL, SIGNAL])
    data = xgboost.DMatrix(FEATURES, label, base_margin=np.zeros(label.shape))
    params = {"eta": 0.5, "subsample": 0.5, "num_parallel_tree": 2, "alpha": 3}
    plain, damped = (
        xgboost.train(params | {"step_control": mode}, data, 1).predict(data)
        for mode in ("none", "aicn")
    )
    delta = np.sqrt(np.sum(label * plain / 0.5))
    np.testing.assert_allclose(damped, damping(10, delta) * plain, rtol=1e-5, atol=1e-8)


def test_a_new_cubic_constant_restarts_the_adaptive_rule():
    data, log = xgboost.DMatrix(FEATURES, REAL), StepLog()
    model = xgboost.train({"step_control": "ada_aicn"}, data, 3)
    xgboost.train({"cubic_constant": 7}, data, 1, xgb_model=model, callbacks=[log])
    assert log.to_frame()["cubic_constant"][0] == 7
