"""Turns a table, its totals and its weights into one sample of features and weighted rates."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..columns import (
    Array,
    BadRows,
    Columns,
    Features,
    Rates,
    Table,
    as_rates,
    read_table,
    take_rows,
    total_name,
)

# Gradients are single-precision products of weights and rates, which are then squared and summed.
# Within these limits a fit does not depend on the unit. Some way beyond them it does.
_LEAST, _MOST = 1e-24, 1e24
_SMALLEST_FLOAT = float(np.finfo(np.float32).smallest_subnormal)


class Sample(NamedTuple):
    """The rows that have any weight."""

    features: Features
    rate: Array
    weight: Array

    def take(self, rows: Any) -> "Sample":
        """Return the rows of a mask."""
        return Sample(take_rows(self.features, rows), self.rate[rows], self.weight[rows])


def _check_precision(rates: Rates, name: str, power: float | None) -> None:
    """Refuse units that a booster, which works in single precision, would get wrong."""

    def refuse(what: str, values: Array, mask: Any, size: str) -> None:
        rows = mask
        if not isinstance(rates.rows, slice):
            rows = rates.rows.copy()
            rows[rates.rows] = mask
        raise ValueError(
            f"{what} is {values[mask.argmax()]} {BadRows(rows)}: too {size} for single precision "
            "(float32). Give it in another unit."
        )

    its_rate = f"{name} is out of range. Its rate"
    for what, values in (
        (its_rate, rates.rate),
        ("The exposure, times any sample weight,", rates.weight),
        (f"{name}, times any sample weight,", rates.rate * rates.weight),
    ):
        if (largest := values.max()) > _MOST:
            refuse(what, values, values > _MOST, "large")
        if 0 < largest < _LEAST:
            refuse(what, values, values > 0, "small")
    if power == 2 and rates.rate.min() < _SMALLEST_FLOAT:  # It would be 0, which Gamma cannot have.
        refuse(its_rate, rates.rate, rates.rate < _SMALLEST_FLOAT, "small")


def read_rates(columns: Columns, table: Table, y: Any, weight: Any, power: float | None) -> Rates:
    """Return the checked rates and weights of a table's rows."""
    exposure, name = columns.exposure_in(table), columns.exposure_name or ""
    with np.errstate(over="ignore"):
        rates = as_rates(y, exposure, weight, power=power, exposure_name=name)
        _check_precision(rates, total_name(y), power)
    return rates


def as_sample(columns: Columns, table: Table, rates: Rates, *, refuse_new: bool) -> Sample:
    """Join the rates of a table's rows with their features."""
    features = columns.features_in(table, refuse_new=refuse_new)
    return Sample(take_rows(features, rates.rows), rates.rate, rates.weight)


def _declared_factors(columns: Columns, feature_types: Any) -> list[int]:
    """Return the positions of the features that `feature_types` calls categorical."""
    if feature_types is None:
        return []
    if len(feature_types) != len(columns.features):
        raise ValueError(
            f"feature_types has {len(feature_types)} entries, but X has "
            f"{len(columns.features)} features, apart from any exposure."
        )
    return [i for i, kind in enumerate(feature_types) if kind == "c"]


def training_sample(
    columns: Columns,
    table: Table,
    y: Any,
    weight: Any,
    power: float | None,
    *,
    feature_types: Any,
    is_first_fit: bool,
) -> tuple[Columns, Sample]:
    """Read the training data. Return the columns with what it has taught them, and its sample."""
    rates = read_rates(columns, table, y, weight, power)
    if not rates.rate.any():
        raise ValueError(f"{total_name(y)} is 0 in every row, so there is no rate to fit.")
    if is_first_fit:
        columns = columns.learn(table, rates.rows, _declared_factors(columns, feature_types))
    else:
        columns = columns.extend(table, rates.rows)
    return columns, as_sample(columns, table, rates, refuse_new=False)


def has_whole_totals(y: Any, sample: Sample) -> bool:
    """Return whether the totals could be counts, as they were given or times their weights."""
    forms = np.asarray(y, float), sample.rate * sample.weight
    return any(np.allclose(totals, np.round(totals), rtol=1e-6, atol=0) for totals in forms)


def evaluation_samples(
    columns: Columns,
    pairs: Sequence[tuple[Any, Any]],
    weights: Sequence[Any] | None,
    power: float | None,
    *,
    refuse_new: bool,
) -> list[Sample]:
    """Read each pair of a table and its totals. An error says which pair is at fault."""
    weights = [None] * len(pairs) if weights is None else weights
    if len(weights) != len(pairs):
        raise ValueError("sample_weight_eval_set needs one entry for each of eval_set.")
    samples = []
    for i, ((X, y), weight) in enumerate(zip(pairs, weights, strict=True)):
        try:
            table = read_table(X)
            rates = read_rates(columns, table, y, weight, power)
            samples.append(as_sample(columns, table, rates, refuse_new=refuse_new))
        except (TypeError, ValueError) as error:
            raise type(error)(f"In eval_set[{i}]: {error}") from error
    return samples
