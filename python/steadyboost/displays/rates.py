"""The computing that the diagnostics share. All take totals, and weigh rows by their exposure."""

import numbers
from typing import Any

import numpy as np
import pandas as pd

from ..columns import Array, as_amounts, as_rates
from ..estimator import unwrap
from .intervals import rate_intervals

_ENDS = ["low", "high"]


def predictions_of(estimator: Any, X: Any) -> tuple[Any, Any]:
    """Return the predicted totals and the exposure."""
    model, X = unwrap(estimator, X)
    return model.predict(X), model.exposure_of(X)


def rate_rows(
    y: Any, predictions: dict[str, Any], exposure: Any, sample_weight: Any
) -> pd.DataFrame:
    """Return the weight and the rates of the rows that have any weight, indexed by position."""
    n_rows = len(y)
    amounts = np.ones(n_rows) if exposure is None else as_amounts(exposure, "The exposure", n_rows)
    rows, rate, weight = as_rates(y, amounts, sample_weight)
    columns = {"exposure": weight, "observed": rate}
    for name, totals in predictions.items():
        columns[name] = as_amounts(totals, f"The total {name!r}", n_rows)[rows] / amounts[rows]
    return pd.DataFrame(columns, index=np.arange(n_rows)[rows])


def rounded(values: Any) -> Array:
    """Undo the rounding of rate times exposure over exposure, which would part equal rates."""
    return np.asarray(values, np.float32).astype(np.float64)


def equal_bands(values: Any, weight: Any, n_bands: int) -> Any:
    """Rank values in bands of about equal weight. Equal values share one, so some may be empty."""
    if not isinstance(n_bands, numbers.Integral) or n_bands < 1:
        raise ValueError(f"n_bands is {n_bands!r}, but must be a positive whole number.")
    level = np.unique(values, return_inverse=True)[1]
    mass = np.bincount(level, weight)
    middle = (mass.cumsum() - mass / 2) / mass.sum()
    return np.minimum(middle * n_bands, n_bands - 1).astype(int)[level] + 1


def rates_by(rows: pd.DataFrame, keys: Any) -> pd.DataFrame:
    """Return each group's exposure, its average rates, and the interval of the observed one."""
    rates = rows.columns.drop("exposure")
    totals = rows[rates].mul(rows["exposure"], axis=0).assign(exposure=rows["exposure"])
    sums = totals.groupby(keys, observed=True, dropna=False).sum()
    chart = sums[["exposure"]].join(sums[rates].div(sums["exposure"], axis=0))
    chart[_ENDS] = rate_intervals(rows, keys).to_numpy()
    return chart


def table_and_interval(chart: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Part what :func:`rates_by` returned into the two frames that a display has."""
    return chart.drop(columns=_ENDS), chart[_ENDS]
