"""The objectives in plain NumPy and SciPy, on margins of shape (rows, outputs)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from steadyboost.checks import reference


@dataclass(frozen=True)
class Builtin:
    params: dict
    draw: Callable  # (rng, signal) -> labels
    loss: Callable  # (margin, label) -> the loss of each row, or of each row and output
    several_targets: bool = False

    def __str__(self):
        return " ".join(map(str, self.params.values()))

    def total(self, margin, label, weight):
        margin = np.reshape(margin, (len(label), -1)).astype(float)
        label = np.reshape(label, (len(label), -1)).astype(np.float32).astype(float)
        with np.errstate(all="ignore"):
            if self.params["objective"] == "survival:cox":
                return cox(margin[:, 0], label[:, 0], weight)
            rows = np.reshape(self.loss(margin, label), (len(label), -1)).sum(axis=1)
        return rows[weight > 0] @ weight[weight > 0]


def cox(margin, label, weight):
    events = (label > 0) & (weight > 0)
    at_risk = (np.abs(label) >= label[events, None]) & (weight > 0)
    log_sums = special.logsumexp(np.where(at_risk, margin, -np.inf), b=weight, axis=1)
    return weight[events] @ (log_sums - margin[events])


def aft(noise, sigma):
    def loss(margin, bounds):
        lower, upper = ((np.log(bounds) - margin) / sigma).T
        exact = -noise.logpdf(lower) + np.log(sigma * bounds[:, 0])
        censored = np.where(upper == np.inf, -noise.logsf(lower), -noise.logcdf(upper))
        return np.where(lower == upper, exact, censored)

    def draw(rng, signal):
        time = np.exp(4 + signal + 0.5 * rng.normal(size=signal.shape))
        kind = rng.integers(4, size=signal.shape)
        return np.column_stack([np.where(kind == 0, 0, time), np.where(kind == 1, np.inf, time)])

    return draw, loss


def real(rng, signal):
    return 20 + 5 * (signal + rng.standard_t(3, signal.shape))


def amounts(rng, signal):
    return rng.gamma(1, np.exp(signal))


def counts(rng, signal):
    return rng.poisson(np.exp(2 * signal - 1))


def rare(rng, signal):
    return rng.random(signal.shape) < special.expit(4 * signal - 6)


def classes(rng, signal):
    return np.digitize(signal + 0.5 * rng.normal(size=signal.shape), [-0.5, 1.5])


def times(rng, signal):
    time = np.ceil(100 * rng.exponential(np.exp(-2 * signal)))
    return np.where(rng.random(signal.shape) < 0.3, -time, time)


def pseudo_huber(margin, label):
    return np.hypot(1, margin - label) - 1


def logistic(margin, label):
    return np.logaddexp(0, margin) - label * margin


def pinball(alphas):
    return lambda m, y: np.maximum(np.multiply(alphas, y - m), np.subtract(alphas, 1) * (y - m))


def expectile(alphas):
    def loss(margin, label):
        gaps = np.column_stack([margin[:, :1], 1e-6 + np.logaddexp(0, margin[:, 1:])])
        residual = gaps.cumsum(axis=1) - label
        return np.where(residual < 0, alphas, np.subtract(1, alphas)) * residual**2 / 2

    return loss


def softmax(margin, label):
    return -np.take_along_axis(special.log_softmax(margin, axis=1), label.astype(int), axis=1)


def normal(margin, label):
    square = (margin[:, 0] - label[:, 0]) ** 2 + np.finfo(np.float32).eps
    return (margin[:, 1] + square * np.exp(-margin[:, 1])) / 2


def elementwise(objective, draw, loss, **params):
    return Builtin({"objective": objective, **params}, draw, loss, several_targets=True)


def power_variance(objective, power, draw, **params):
    return [
        elementwise(
            objective, draw, lambda m, y: reference.loss(power, m, y), curvature=c, **params
        )
        for c in reference.CURVATURES
    ]


BUILTINS = [
    *power_variance("count:poisson", 1, counts),
    *power_variance("reg:tweedie", 1.875, counts, tweedie_variance_power=1.875),
    *power_variance("reg:gamma", 2, amounts),
    elementwise("reg:squarederror", real, lambda m, y: (m - y) ** 2 / 2),
    elementwise("reg:pseudohubererror", real, pseudo_huber),
    elementwise("reg:pseudohubererror", real, pseudo_huber, curvature="newton"),
    elementwise("reg:squaredlog1perror", amounts, lambda m, y: (m - np.log1p(y)) ** 2 / 2),
    elementwise("reg:squaredlogerror", amounts, lambda m, y: np.log((1 + m) / (1 + y)) ** 2 / 2),
    elementwise("reg:absoluteerror", real, lambda m, y: np.abs(m - y)),
    elementwise("binary:logistic", rare, logistic),
    elementwise(
        "binary:logistic", rare, lambda m, y: (1 + 4 * y) * logistic(m, y), scale_pos_weight=5
    ),
    elementwise("binary:hinge", rare, lambda m, y: np.maximum(0, 1 - m * (2 * y - 1))),
    Builtin({"objective": "multi:softprob", "num_class": 3}, classes, softmax),
    Builtin({"objective": "reg:normal"}, real, normal),
    *(
        Builtin({"objective": f"reg:{name}error", f"{name}_alpha": alphas}, real, loss(alphas))
        for name, loss in [("quantile", pinball), ("expectile", expectile)]
        for alphas in ([0.875], [0.125, 0.5, 0.75])
    ),
    Builtin({"objective": "survival:cox"}, times, cox),
    *(
        Builtin(
            {
                "objective": "survival:aft",
                "aft_loss_distribution": name,
                "aft_loss_distribution_scale": sigma,
            },
            *aft(noise, sigma),
        )
        for name, noise, sigma in [
            ("normal", stats.norm, 0.25),
            ("logistic", stats.logistic, 1),
            ("extreme", stats.gumbel_l, 0.5),
        ]
    ),
]


# Custom objectives map a residual to (gradient, Hessian, loss).
def huber(r):
    inside = np.abs(r) < 1
    return np.clip(r, -1, 1), inside * 1.0, np.where(inside, r * r / 2, np.abs(r) - 0.5)


def log_cosh(r):
    return np.tanh(r), 1 - np.tanh(r) ** 2, np.logaddexp(r, -r) - np.log(2)


def fair(r):
    return r / (1 + np.abs(r)), 1 / (1 + np.abs(r)) ** 2, np.abs(r) - np.log1p(np.abs(r))


def cauchy(r):
    return r / (1 + r * r), (1 - r * r) / (1 + r * r) ** 2, np.log1p(r * r) / 2


def l1(r):
    return np.sign(r), np.zeros_like(r), np.abs(r)


def squared(r):
    return r, np.ones_like(r), r * r / 2


ROBUST = [huber, log_cosh, fair, cauchy, l1]


def focal(margin, label):
    """With gamma = 2 and its exact Hessian, which is negative for confident mistakes."""
    sign = 2 * label - 1
    log_p = -np.logaddexp(0, -sign * margin)
    p = np.exp(log_p)
    q = 1 - p
    grad = q**2 * (2 * p * log_p - q)
    hess = p * q**2 * (2 * log_p * (1 - 3 * p) + 5 * q)
    return sign * grad, hess, -(q**2) * log_p
