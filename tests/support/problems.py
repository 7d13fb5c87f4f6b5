"""Random training problems for the built-in objectives."""

from dataclasses import dataclass

import numpy as np
import xgboost

from losses import Builtin

FEATURE_TYPES = ["q", "q", "q", "c"]


@dataclass
class Problem:
    builtin: Builtin
    features: np.ndarray
    label: np.ndarray
    weight: np.ndarray
    offset: np.ndarray | None = None
    categorical: bool = True

    @classmethod
    def draw(cls, builtin, rng, rows=400, targets=1):
        features = rng.normal(size=(rows, 4)).round(1)
        features[:, 3] = rng.integers(5, size=rows)
        signal = 0.8 * features[:, 0] - 0.5 * (features[:, 1] > 0) + 0.6 * (features[:, 3] == 2)
        features[rng.random(rows) < 0.1, 2] = np.nan
        label = np.column_stack([builtin.draw(rng, signal) for _ in range(targets)]).astype(float)
        weight = rng.choice([0, 0.5, 1, 4], rows, p=[0.05, 0.3, 0.5, 0.15])
        return cls(builtin, features, label, weight)

    def fields(self, rows=slice(None)):
        fields = {"data": self.features[rows], "weight": self.weight[rows]}
        if self.builtin.params["objective"] == "survival:aft":
            fields["label_lower_bound"], fields["label_upper_bound"] = self.label[rows].T.copy()
        else:
            fields["label"] = self.label[rows]
        if self.offset is not None:
            fields["base_margin"] = self.offset[rows]
        return fields | ({"feature_types": FEATURE_TYPES} if self.categorical else {})

    def matrix(self, rows=slice(None)):
        return xgboost.DMatrix(**self.fields(rows), enable_categorical=True)

    def train(self, params, rounds, data=None, **options):
        params = self.builtin.params | {"nthread": 1} | params
        return xgboost.train(params, data or self.matrix(), rounds, **options)

    def margins(self, model):
        return margins_by_round(model, self.matrix())

    def path(self, model):
        return np.array(
            [self.builtin.total(m, self.label, self.weight) for m in self.margins(model)]
        )


def margins_by_round(model, data):
    """Before the first round, and after each."""
    ranges = [(1, 1), *((0, k + 1) for k in range(model.num_boosted_rounds()))]
    return [model.predict(data, output_margin=True, iteration_range=r) for r in ranges]


def rises(path, rounding=1e-6):
    """Which rounds raised the loss beyond rounding. A NaN counts."""
    with np.errstate(invalid="ignore"):
        return ~(path[1:] <= path[:-1] + rounding * (np.abs(path[:-1]) + 1))
