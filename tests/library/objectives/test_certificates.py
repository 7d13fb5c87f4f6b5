"""The four guarantees of bounded curvature, on the built library's own gradient pairs."""

from dataclasses import dataclass

import numpy as np
import pytest

from steadyboost import _native
from steadyboost.checks import reference

NODES = 4000
ROWS = 8
# Gradient pairs are single precision. Slack is relative to a node's A + B.
SLACK = 1e-5


@dataclass
class Nodes:
    """Random tree nodes, one for each row of the arrays."""

    power: float
    curvature: str
    margin: np.ndarray
    label: np.ndarray
    weight: np.ndarray

    def __post_init__(self):
        params = {"tweedie_variance_power": str(self.power), "curvature": self.curvature}
        flat = (a.ravel() for a in (self.margin, self.label, self.weight))
        pairs = _native.Objective("reg:tweedie", params).gradient(*flat)
        g, h = np.reshape(pairs, (2, *self.margin.shape)).sum(axis=2, dtype=float)
        a, b = np.sum(reference.terms(self.power, self.margin, self.label, self.weight), axis=2)
        self.slack = SLACK * (a + b)
        self.step = -g / h
        self.score = g**2 / (2 * h)
        self.achieved = self.reduction(self.step)
        # With only zero labels, the optimum is at minus infinity.
        self.best = self.reduction(np.log(np.maximum(a / b, 1e-290)))

    def reduction(self, step):
        # Newton's steps can be large enough to overflow the loss.
        moved = self.margin + np.clip(step, -680, 680)[:, None]
        before, after = (
            reference.loss(self.power, margin, self.label, self.weight).sum(axis=1)
            for margin in (self.margin, moved)
        )
        return before - after

    def part(self, columns):
        arrays = (a[:, columns] for a in (self.margin, self.label, self.weight))
        return Nodes(self.power, self.curvature, *arrays)


def draw(power, curvature):
    rng = np.random.default_rng(0)
    shape = (NODES, ROWS)
    margin = rng.normal(0, 1, shape)
    # Each node, and each half of it, is off by its own amount.
    error = rng.normal(0, 2.5, (NODES, 1)) + np.repeat(rng.normal(0, 1, (NODES, 2)), ROWS // 2, 1)
    label = np.exp(margin + error) * rng.gamma(2, 0.5, shape)
    if power < 2:
        label *= rng.random(shape) > rng.random((NODES, 1))
    arrays = (a.astype(np.float32) for a in (margin, label, rng.lognormal(size=shape)))
    return Nodes(power, curvature, *arrays)


def step_is_bounded(nodes):
    low, high = -3 / (3 - nodes.power), 3 / nodes.power
    return (low - SLACK <= nodes.step) & (nodes.step <= high + SLACK)


def any_fraction_of_the_step_descends(nodes):
    reductions = [nodes.reduction(eta * nodes.step) for eta in (0.01, 0.3, 0.7, 1)]
    return np.min(reductions, axis=0) >= -nodes.slack


def score_is_not_overstated(nodes):
    slack = nodes.slack
    return (nodes.score <= nodes.achieved + slack) & (nodes.achieved <= nodes.best + slack)


def split_gains(nodes):
    left, right = nodes.part(slice(ROWS // 2)), nodes.part(slice(ROWS // 2, None))
    return (
        getattr(left, name) + getattr(right, name) - getattr(nodes, name)
        for name in ("score", "achieved", "best")
    )


def split_gain_is_not_overstated(nodes):
    score, achieved, best = split_gains(nodes)
    return score <= np.minimum(achieved, best) + nodes.slack


CERTIFICATES = [
    step_is_bounded,
    any_fraction_of_the_step_descends,
    score_is_not_overstated,
    split_gain_is_not_overstated,
]


@pytest.mark.parametrize("certificate", CERTIFICATES)
@pytest.mark.parametrize("power", [1.0, 1.01, 1.1, 1.3, 1.5, 1.7, 1.9, 1.99, 2.0])
def test_bounded_curvature_keeps_it(certificate, power):
    assert certificate(draw(power, "bounded")).all()


@pytest.mark.parametrize("certificate", CERTIFICATES)
@pytest.mark.parametrize("power", [1.0, 1.1, 1.9, 2.0])
def test_newton_breaks_it(certificate, power):
    assert (~certificate(draw(power, "newton"))).mean() > 0.01


def test_a_split_can_achieve_more_than_the_gain_between_optima():
    # Why the fourth certificate does not order these two: the parent's own step can fall
    # further short of its optimum than the children's do.
    nodes = draw(1.0, "bounded")
    _, achieved, best = split_gains(nodes)
    assert (achieved > best + 100 * nodes.slack).any()
