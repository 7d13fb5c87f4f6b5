"""Custom objectives under step control, with a loss and without."""

import pickle

import numpy as np
import pytest
import xgboost
from xgboost.core import XGBoostError

import losses
from problems import margins_by_round, rises
from steadyboost import StepLog

RNG = np.random.default_rng(0)
FEATURES = RNG.normal(size=(1000, 4))
SIGNAL = 0.5 * FEATURES[:, 0] - 0.3 * FEATURES[:, 1]
LABEL = SIGNAL + 0.1 * RNG.normal(size=1000)
with_and_without_loss = pytest.mark.parametrize("returns", [2, 3], ids=["slopes", "loss"])


class Objective:
    """Returns the first `returns` values of `function(margin, label)`, and counts its calls."""

    def __init__(self, function, label, returns):
        self.function, self.label, self.returns, self.calls = function, label, returns, 0
        self.data = xgboost.DMatrix(FEATURES, label)

    @classmethod
    def of_residual(cls, function, label, returns):
        return cls(lambda margin, label: function(margin - label), label, returns)

    def __call__(self, margin, _):
        self.calls += 1
        with np.errstate(over="ignore", invalid="ignore"):
            return self.function(margin.astype(float), self.label)[: self.returns]

    def train(self, params, rounds, **options):
        return xgboost.train({"nthread": 1} | params, self.data, rounds, obj=self, **options)

    def path(self, model):
        margins = margins_by_round(model, self.data)
        return np.array([self.function(m.astype(float), self.label)[2].mean() for m in margins])


@with_and_without_loss
@pytest.mark.parametrize("function", losses.ROBUST)
@pytest.mark.parametrize(
    ("centre", "scale"), [(50, 10), (-1e6, 20), (1e6, 20), (3e5, 20), (0.5, 30)]
)
@pytest.mark.parametrize("params", [{}, {"eta": 1, "max_depth": 3}], ids=str)
def test_robust_losses_train_from_a_poor_start(returns, function, centre, scale, params):
    objective = Objective.of_residual(function, centre + scale * LABEL, returns)
    model = objective.train(params | {"base_score": 0.5}, 80)
    # Slopes prove nothing for a loss that is not convex.
    if returns == 3 or function is not losses.cauchy:
        assert not rises(objective.path(model)).any()
    assert np.median(np.abs(model.predict(objective.data) - objective.label)) < 0.1 * scale


@with_and_without_loss
@pytest.mark.parametrize("function", [losses.huber, losses.log_cosh, losses.fair, losses.l1])
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_convex_losses_train_in_any_unit(returns, function, unit):
    objective = Objective.of_residual(function, unit * LABEL, returns)
    path = objective.path(objective.train({"base_score": 0}, 60))
    assert path[-1] < 0.25 * path[0]


@with_and_without_loss
@pytest.mark.parametrize("start", [-30, -4, 8])
def test_focal_loss_trains_from_a_poor_start(returns, start):
    objective = Objective(losses.focal, 1.0 * (LABEL > 0.3), returns)
    path = objective.path(objective.train({"base_score": start}, 60))
    assert not rises(path).any()
    assert path[-1] < 0.02


@with_and_without_loss
@pytest.mark.parametrize("seed", range(25))
def test_no_round_raises_a_convex_loss(returns, seed):
    rng = np.random.default_rng(seed)
    functions = [losses.huber, losses.log_cosh, losses.fair, losses.l1, losses.squared]
    label = LABEL if seed % 3 else np.column_stack([LABEL, SIGNAL])
    objective = Objective.of_residual(
        functions[seed % 5], 10 ** rng.uniform(-1, 3) * label, returns
    )
    params = {
        "eta": rng.choice([0.3, 1, 5]),
        "lambda": rng.choice([0, 1]),
        "min_child_weight": rng.choice([0, 1]),
        "subsample": rng.choice([1, 0.4]),
        "multi_strategy": rng.choice(["one_output_per_tree", "multi_output_tree"]),
        "step_control": rng.choice(["guard", "ada_aicn"][: returns - 1]),
        "step_scope": rng.choice(["tree", "leaf"]),
    }
    path = objective.path(objective.train(params, 20))
    assert not rises(path).any(), params
    assert path[-1] < path[0]


def test_a_loss_that_ties_rows_together_is_judged_on_its_total():
    def variance(margin, label):
        return losses.squared(margin - label - np.mean(margin - label))

    objective = Objective(variance, LABEL, 3)
    assert not rises(objective.path(objective.train({"eta": 7}, 20))).any()


@with_and_without_loss
@pytest.mark.parametrize(("eta", "most_calls"), [(0.3, 21), (1, 41), (1.9, 41)])
def test_healthy_training_is_untouched_and_takes_about_one_call(returns, eta, most_calls):
    guarded, plain = (Objective.of_residual(losses.squared, LABEL, returns) for _ in range(2))
    expected = plain.train({"eta": eta, "step_control": "none"}, 20).get_dump()
    assert guarded.train({"eta": eta}, 20).get_dump() == expected
    assert plain.calls == 20
    assert guarded.calls <= (most_calls if returns == 2 else 21)


@pytest.mark.parametrize("params", [{}, {"gamma": 5}, {"min_child_weight": 100}], ids=str)
def test_a_model_that_regularisation_has_stopped_is_not_a_stall(params):
    def logistic(margin, label):
        p = 1 / (1 + np.exp(-margin))
        return p - label, p * (1 - p)

    objective = Objective(logistic, 1.0 * (FEATURES[:, 0] > 1), 2)
    plain = objective.train(params | {"step_control": "none"}, 200).get_dump()
    assert "yes=" not in plain[-1]
    assert objective.train(params, 200).get_dump() == plain


def test_aicn_calls_once_a_round_and_ada_aicn_needs_the_loss():
    objective = Objective.of_residual(losses.fair, LABEL, 2)
    objective.train({"step_control": "aicn"}, 7)
    assert objective.calls == 7
    with pytest.raises(XGBoostError, match=r"ada_aicn` needs the loss.*\(grad, hess, loss\)"):
        objective.train({"step_control": "ada_aicn"}, 1)


def test_a_stall_carries_over_into_continued_training():
    objective = Objective.of_residual(losses.huber, 500 + LABEL, 2)
    start = pickle.loads(pickle.dumps(objective.train({}, 4)))
    assert objective.train({}, 4, xgb_model=start).get_dump() == objective.train({}, 8).get_dump()


@with_and_without_loss
def test_through_cv_and_scikit_learn(returns):
    label = 50 + 10 * LABEL

    def on_matrix(margin, data):
        return losses.huber(margin - data.get_label())[:returns]

    history = xgboost.cv({"base_score": 0}, xgboost.DMatrix(FEATURES, label), 40, obj=on_matrix)
    assert history["test-rmse-mean"].iloc[-1] < 2

    def on_arrays(y_true, y_pred):
        return losses.huber(y_pred - y_true)[:returns]

    assert (
        xgboost.XGBRegressor(objective=on_arrays).fit(FEATURES, label).score(FEATURES, label) > 0.9
    )


def test_a_different_function_is_asked_afresh():
    data = xgboost.DMatrix(FEATURES, LABEL)
    guarded, plain = (xgboost.Booster({"step_control": m}, [data]) for m in ("guard", "none"))
    for i in range(4):
        for model in (guarded, plain):
            model.update(data, i, lambda margin, _, i=i: losses.squared(margin - i * LABEL))
    assert pickle.loads(pickle.dumps(guarded)).get_dump() == plain.get_dump()


def test_a_callback_may_change_the_objective_between_rounds():
    objective = Objective.of_residual(losses.squared, LABEL, 2)

    class Anneal(xgboost.callback.TrainingCallback):
        def before_iteration(self, model, epoch, evals_log):
            objective.label = LABEL + epoch

    guarded = objective.train({}, 5, callbacks=[Anneal()])
    assert objective.calls == 10
    plain = objective.train({"step_control": "none"}, 5, callbacks=[Anneal()])
    assert guarded.get_dump() == plain.get_dump()

    objective.calls = 0
    schedule = xgboost.callback.LearningRateScheduler(lambda epoch: 0.3 / (1 + epoch))
    objective.train({}, 5, callbacks=[schedule, StepLog()])
    assert objective.calls == 6


@pytest.mark.parametrize("mode", ["guard", "none", "aicn"])
@pytest.mark.parametrize(("column", "name"), [(0, "gradient"), (1, "Hessian"), (2, "loss")])
def test_a_value_that_is_not_finite_is_named(mode, column, name):
    def broken(residual):
        values = losses.squared(residual)
        values[column][17] = np.inf
        return values

    with pytest.raises(XGBoostError, match=f"{name} of inf.* at row 17"):
        Objective.of_residual(broken, LABEL, 3).train({"step_control": mode}, 1)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda m: (m,), r"\(grad, hess\) or \(grad, hess, loss\)"),
        (lambda m: (m, m, m.sum()), "one loss for each of the 1000 rows"),
        (lambda m: (m, np.ones((1000, 2))), r"Hessian.*Expected \(1000, 1\).*got \(1000, 2\)"),
    ],
)
def test_a_malformed_answer_is_explained(answer, message):
    with pytest.raises(ValueError, match=message):
        xgboost.train({}, xgboost.DMatrix(FEATURES, LABEL), 1, obj=lambda m, _: answer(m))


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_during_a_trial_leaves_the_model_as_it_was(error):
    def fragile(residual):
        if objective.calls == 6:
            raise error
        return losses.squared(residual)

    objective = Objective.of_residual(fragile, LABEL, 2)
    model = xgboost.Booster({}, [objective.data])
    for i in range(2):
        model.update(objective.data, i, objective)
    saved, margin = model.save_raw(), model.predict(objective.data)
    with pytest.raises(error):
        model.update(objective.data, 2, objective)
    assert model.save_raw() == saved
    np.testing.assert_array_equal(model.predict(objective.data), margin)
    model.update(objective.data, 2, objective)
    assert model.get_dump() == objective.train({}, 3).get_dump()


def test_the_objective_may_predict_with_the_booster_and_overwrite_its_argument():
    data = xgboost.DMatrix(FEATURES, LABEL)
    model = xgboost.Booster({"eta": 3}, [data])

    def nosy(margin, _):
        model.predict(data)
        margin -= LABEL
        return losses.squared(margin)

    for i in range(5):
        model.update(data, i, nosy)
    np.testing.assert_array_equal(model.predict(data), model.inplace_predict(FEATURES))


def test_the_log_has_a_loss_only_if_the_objective_returns_one():
    for returns in (2, 3):
        objective, log = Objective.of_residual(losses.fair, LABEL, returns), StepLog()
        path = objective.path(objective.train({}, 5, callbacks=[log]))
        np.testing.assert_allclose(log.to_frame()["loss"], path[1:] if returns == 3 else np.nan)
