"""Distributions with known parameters, and rows to fit a spread to."""

import numpy as np

from steadyboost.distributions import HeldOut, Spread, fit_spread
from steadyboost.distributions.shape import Shape


def line(level, rate_slope=0.0, exposure_slope=0.0):
    return np.array([level, rate_slope, 0, exposure_slope], float)


_THREE_PARTS = {
    "logits": np.array([0, -1.5, -5]),
    "locations": np.array([-0.5, 0.5, 4]),
    "widths": np.array([-1, 0, 0.5]),
}
SHAPES = {
    "poisson": Shape("counts"),
    "negative_binomial": Shape("counts", line(-0.5, -0.2)),
    "count_mixture": Shape("counts", line(-1), line(0.5, 0.4), **_THREE_PARTS),
    "narrow count_mixture": Shape("counts", line(-4), narrowing=np.array([2, 0.3]), **_THREE_PARTS),
    "tweedie": Shape("tweedie", line(0.5, -0.6, -1), power=np.array([-0.4])),
    "gamma": Shape("gamma", line(-0.7)),
    "gamma_mixture": Shape("gamma", line(0), line(-0.5, 0.5, 1), **_THREE_PARTS),
}


def known(name, mean, level_error=0.0):
    """Return the distribution of that name, at these means."""
    mean = np.asarray(mean, float)
    spread = Spread(name.split()[-1], SHAPES[name], (0.0, 0.0), {}, level_error)
    return spread.distribution(mean, np.ones(len(mean)), np.zeros((len(mean), 1)))


def held_out(total, mean, **changes):
    n = len(total)
    ones, fold = np.ones(n), np.arange(n) % 5
    rows = HeldOut(1.0 * total, mean, ones, ones, fold, None, np.zeros((n, 1)), ["q"])
    return rows._replace(**changes)


def fitted(rows, law="auto", power=1.5):
    """Return a spread, and the distribution that it gives the same rows."""
    spread = fit_spread(rows, law=law, power=power, n_jobs=1)
    return spread, spread.distribution(rows.mean, rows.exposure, rows.features)


def share_above(distribution, total, level):
    """Return the share of totals above a quantile, with those on an atom placed at random."""
    before, after = distribution.cdf(np.nextafter(total, -1)), distribution.cdf(total)
    return np.mean(np.random.default_rng(0).uniform(before, np.maximum(before, after)) > level)
