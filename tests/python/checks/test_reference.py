"""The reference judges the kernels, so it is itself checked by other means."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mean_gamma_deviance, mean_tweedie_deviance

from samples import POWERS
from steadyboost.checks import reference

RNG = np.random.default_rng(0)
MARGIN = RNG.uniform(-3, 3, 500)
LABEL = RNG.lognormal(size=500)
WEIGHT = RNG.lognormal(size=500)


@pytest.mark.parametrize("power", POWERS)
def test_gradient_and_newton_curvature_are_the_derivatives_of_the_loss(power):
    step = 1e-3
    below, at, above = (reference.loss(power, MARGIN + d, LABEL, WEIGHT) for d in (-step, 0, step))
    grad, hess = reference.gradient_pair(power, MARGIN, LABEL, WEIGHT, "newton")
    size = np.add(*reference.terms(power, MARGIN, LABEL, WEIGHT))
    assert np.abs(((above - below) / (2 * step) - grad) / size).max() < 1e-6
    assert np.abs(((above - 2 * at + below) / step**2 - hess) / size).max() < 1e-6


def order_of(error):
    """Estimate k, where error(t) behaves like t^k."""
    return np.log2(abs(error(0.02) / error(0.01)))


@pytest.mark.parametrize("power", [1.0, 1.2, 1.8, 2.0])
@pytest.mark.parametrize(
    ("curvature", "score_order", "step_order"),
    [("bounded", 4, 2), ("halley", 3, 3), ("newton", 3, 2)],
)
def test_each_curvature_has_the_order_of_accuracy_that_defines_it(
    power, curvature, score_order, step_order
):
    # A row at margin 0 with label e^t has its optimum at t.
    def score_error(t):
        g, h = reference.gradient_pair(power, 0, np.exp(t), curvature=curvature)
        best = reference.loss(power, 0, np.exp(t)) - reference.loss(power, t, np.exp(t))
        return g**2 / (2 * h) - best

    def step_error(t):
        g, h = reference.gradient_pair(power, 0, np.exp(t), curvature=curvature)
        return -g / h - t

    assert order_of(score_error) == pytest.approx(score_order, abs=0.1)
    assert order_of(step_error) == pytest.approx(step_order, abs=0.1)


@pytest.mark.parametrize("power", POWERS)
def test_loss_is_half_of_scikit_learns_deviance_plus_a_constant(power):
    name = f"tweedie-nloglik@{power}"
    excess = reference.metric(name, np.exp(MARGIN), LABEL, WEIGHT)
    excess -= reference.metric(name, LABEL, LABEL, WEIGHT)
    deviance = mean_tweedie_deviance(LABEL, np.exp(MARGIN), sample_weight=WEIGHT, power=power)
    assert 2 * excess == pytest.approx(deviance)


def test_metrics_agree_with_scipy_and_scikit_learn():
    mean, counts = np.exp(MARGIN), np.floor(LABEL)
    expected = -stats.poisson.logpmf(counts, mean).mean()
    assert reference.metric("poisson-nloglik", mean, counts) == pytest.approx(expected)
    expected = -stats.gamma.logpdf(LABEL, 1, scale=mean).mean()
    assert reference.metric("gamma-nloglik", mean, LABEL) == pytest.approx(expected)
    expected = mean_gamma_deviance(LABEL, mean)
    assert reference.metric("gamma-deviance", mean, LABEL) == pytest.approx(expected)
