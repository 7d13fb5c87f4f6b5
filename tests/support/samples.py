"""Seeded data for the tests. Stock XGBoost imports this too."""

import numpy as np

POWERS = [1.0, 1.1, 1.5, 1.9, 2.0]
FAMILY = [
    {"objective": "count:poisson"},
    {"objective": "reg:tweedie", "tweedie_variance_power": 1.3},
    {"objective": "reg:gamma"},
]


def objective_name(params):
    return params["objective"]


def tweedie(power, **params):
    return {"objective": "reg:tweedie", "tweedie_variance_power": power, **params}


def claims(rows=2000, *, zeros=True, seed=0):
    """Return features, totals of Gamma-distributed claims, and exposures."""
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(rows, 4))
    exposure = rng.uniform(0.1, 1, rows)
    count = rng.poisson(exposure * np.exp(0.7 * features[:, 0] - 0.4 * (features[:, 1] > 0)))
    return features, rng.gamma(2.0 * (count + (not zeros))), exposure
