"""Cuts a feature of numbers or dates into bands, and names them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_bool_dtype, is_numeric_dtype

from .rates import equal_bands

_DATES = ("date", "datetime", "datetime64", "period")
_DURATIONS = ("timedelta", "timedelta64")


def _number_texts(ends: pd.Series) -> Iterator[pd.Series]:
    def text(value: float, digits: int) -> str:
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"

    return (ends.map(lambda value, d=digits: text(value, d)) for digits in range(3, 18))


def _date_texts(ends: pd.Series) -> Iterator[pd.Series]:
    if infer_dtype(ends) != "period":
        for pattern in ("%Y-%m-%d", "%Y-%m-%d %H:%M"):
            yield ends.map(lambda value, p=pattern: value.strftime(p))


def _labels(low: pd.Series, high: pd.Series, texts: Any) -> list[str]:
    """Name each band by its ends, in the shortest of some `texts` that tells the bands apart."""
    ends = pd.concat([low, high], ignore_index=True)
    distinct = (each for each in texts(ends) if each[: len(low)].is_unique)
    names = next(distinct, ends.map(str)).tolist()
    return [
        " to ".join(dict.fromkeys(pair)) for pair in zip(names, names[len(low) :], strict=False)
    ]


def bands_of(column: pd.Series, exposure: pd.Series, n_bands: int) -> pd.Series | None:
    """Return each row's band as an ordered category, or None if the column holds labels.

    With no more than `n_bands` values, each is a band.
    """
    present = column.dropna()
    kind = infer_dtype(present)
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        texts: Any = _number_texts
    elif kind in _DATES + _DURATIONS:
        texts = _date_texts if kind in _DATES else lambda _: ()
    else:
        return None
    rank, distinct = pd.factorize(present, sort=True)
    bands = equal_bands(rank, exposure[present.index], n_bands) if len(present) else rank
    band = np.unique(bands if len(distinct) > n_bands else rank, return_inverse=True)[1]
    low, high = (pd.Series(distinct[pd.Series(rank).groupby(band).agg(e)]) for e in ("min", "max"))
    named = pd.Categorical.from_codes(band, _labels(low, high, texts), ordered=True)
    return pd.Series(named, present.index).reindex(column.index)
