"""The tables of a model review. All take totals, and weigh rows by their exposure."""

import numbers
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from .columns import Array, as_amounts, as_rates, as_series, read_series


def _rows(y: Any, predictions: dict[str, Any], exposure: Any, sample_weight: Any) -> pd.DataFrame:
    """Return the weight and the rates of the rows that have any weight, indexed by position."""
    n_rows = len(y)
    amounts = np.ones(n_rows) if exposure is None else as_amounts(exposure, "The exposure", n_rows)
    rows, rate, weight = as_rates(y, amounts, sample_weight)
    columns = {"exposure": weight, "observed": rate}
    for name, totals in predictions.items():
        columns[name] = as_amounts(totals, f"The total {name!r}", n_rows)[rows] / amounts[rows]
    return pd.DataFrame(columns, index=np.arange(n_rows)[rows])


def _rounded(values: Any) -> Array:
    """Undo the rounding of rate times exposure over exposure, which would part equal rates."""
    return np.asarray(values, np.float32).astype(np.float64)


def _bands(values: Any, weight: Any, n_bands: int) -> Any:
    """Rank values in bands of about equal weight. Equal values share one, so some may be empty."""
    if not isinstance(n_bands, numbers.Integral) or n_bands < 1:
        raise ValueError(f"n_bands is {n_bands!r}, but must be a positive whole number.")
    level = np.unique(values, return_inverse=True)[1]
    mass = np.bincount(level, weight)
    middle = (mass.cumsum() - mass / 2) / mass.sum()
    return np.minimum(middle * n_bands, n_bands - 1).astype(int)[level] + 1


def _by(rows: pd.DataFrame, keys: Any) -> pd.DataFrame:
    """Add up the exposure of each group, and average its rates."""
    rates = rows.columns.drop("exposure")
    totals = rows[rates].mul(rows["exposure"], axis=0).assign(exposure=rows["exposure"])
    sums = totals.groupby(keys, observed=True, dropna=False).sum()
    return sums[["exposure"]].join(sums[rates].div(sums["exposure"], axis=0))


def lift_table(
    y: Any, y_pred: Any, exposure: Any, sample_weight: Any, n_bands: int
) -> pd.DataFrame:
    """Return the observed and predicted rate in each band of the predicted rate."""
    rows = _rows(y, {"predicted": y_pred}, exposure, sample_weight)
    bands = _bands(_rounded(rows["predicted"]), rows["exposure"], n_bands)
    return _by(rows, bands).rename_axis("band")


def double_lift_table(
    y: Any, first: Any, second: Any, exposure: Any, sample_weight: Any, n_bands: int
) -> pd.DataFrame:
    """Return the observed rate and both models' in each band of the first over the second."""
    rows = _rows(y, {"first": first, "second": second}, exposure, sample_weight)
    ratio = (rows["first"] / rows["second"]).fillna(1)
    return _by(rows, _bands(_rounded(ratio), rows["exposure"], n_bands)).rename_axis("band")


def lorenz_table(y: Any, y_pred: Any, exposure: Any, sample_weight: Any) -> pd.DataFrame:
    """Return the shares of exposure and of the total that lie at or below each predicted rate."""
    rows = _rows(y, {"predicted": y_pred}, exposure, sample_weight)
    if not rows["observed"].any():
        raise ValueError("Every total is 0, so there is no Lorenz curve.")
    level = np.unique(_rounded(rows["predicted"]), return_inverse=True)[1]
    weights = {"exposure": rows["exposure"], "observed": rows["exposure"] * rows["observed"]}
    sums = {name: np.r_[0, np.bincount(level, weight).cumsum()] for name, weight in weights.items()}
    return pd.DataFrame({name: values / values[-1] for name, values in sums.items()})


def gini(lorenz: pd.DataFrame) -> float:
    """Return twice the area between the diagonal and the curve."""
    heights = lorenz["observed"].rolling(2).mean()
    return float(1 - 2 * (heights * lorenz["exposure"].diff()).sum())


def _band_labels(bands: set[tuple[float, float]]) -> dict[float, str]:
    """Name each band, by its lower end, with the fewest decimals that tell the bands apart."""

    def text(value: float, digits: int) -> str:
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"

    digits = next(d for d in range(3, 18) if len({text(low, d) for low, _ in bands}) == len(bands))
    ends = {low: dict.fromkeys([text(low, digits), text(high, digits)]) for low, high in bands}
    return {low: " to ".join(texts) for low, texts in ends.items()}


def feature_table(
    y: Any, y_pred: Any, values: Any, exposure: Any, sample_weight: Any, n_bands: int
) -> pd.DataFrame:
    """Return the observed and predicted rate for each level of a feature, or band of its values."""
    rows = _rows(y, {"predicted": y_pred}, exposure, sample_weight)
    column = as_series(read_series(values))
    if len(column) != len(y):
        raise ValueError(f"The feature has {len(column)} values, for {len(y)} totals.")
    column = column.iloc[rows.index].set_axis(rows.index).infer_objects()
    present = column.dropna()
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        bands = _bands(present.to_numpy(float), rows["exposure"][present.index], n_bands)
        keys = bands if present.nunique() > n_bands else present
        low, high = (present.groupby(keys).transform(end) for end in ("min", "max"))
        labels = _band_labels(set(zip(low, high, strict=True)))
        table = _by(rows, low.reindex(rows.index).astype(float)).rename(index=labels)
    else:
        table = _by(rows, column)
    return table.set_axis(["(missing)" if pd.isna(label) else label for label in table.index])
