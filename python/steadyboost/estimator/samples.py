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
    baseline: Array | None = None
    #: Which rows of the user's table these are: a mask, or a slice of them all.
    rows: Any = None

    def take(self, rows: Any) -> "Sample":
        """Return the rows of a mask, or at some positions."""
        baseline = None if self.baseline is None else self.baseline[rows]
        return Sample(take_rows(self.features, rows), self.rate[rows], self.weight[rows], baseline)

    def without_features(self) -> "Sample":
        """Return the amounts alone, whose rows are much cheaper to take."""
        return self._replace(features=[])

    def relative(self, power: float) -> "Sample":
        """Divide out the baseline b, so that a booster fits the factor f that multiplies it.

        The deviance of a rate y from b f is b^(2-p) times that of y / b from f. So these weights
        give the fit that an offset of log b would. At power 1 they also give each row's total.
        """
        if self.baseline is None:
            return self
        weight = self.weight * self.baseline ** (2 - power)
        return Sample(self.features, self.rate / self.baseline, weight)

    def means(self, predicted: Array) -> Array:
        """Return the rates that a booster's predictions stand for."""
        return predicted if self.baseline is None else predicted * self.baseline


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


def _read_rates(
    columns: Columns, table: Table, y: Any, weight: Any, power: float | None, *, to_fit: bool
) -> tuple[Rates, Array | None]:
    """Return the checked rates, weights and baselines of a table's rows.

    A row whose baseline is 0 says nothing of the trees, so it is left out of what they fit.
    """
    exposure, name = columns.exposure_in(table), total_name(y)
    with np.errstate(over="ignore"):
        rates = as_rates(
            y, exposure, weight, power=power, exposure_name=columns.exposure_name or ""
        )
        _check_precision(rates, name, power)
        if columns.baseline is None:
            return rates, None
        baseline = columns.baseline_in(table)
        rate, weight = np.zeros((2, len(baseline)))
        rate[rates.rows], weight[rates.rows] = rates.rate, rates.weight
        if (impossible := (baseline == 0) & (rate > 0)).any():
            bad = BadRows(impossible)
            raise ValueError(
                f"{name} is positive at row {bad.first}, where the baseline "
                f"{columns.baseline_name!r} is 0 {bad.in_all}. No factor can lift a rate of 0."
            )
        if not (rows := (weight > 0) & (baseline > 0)).any():
            raise ValueError(f"The baseline {columns.baseline_name!r} is 0 in every row.")
        relative = Rates(rows, rate[rows] / baseline[rows], weight[rows] * baseline[rows])
        _check_precision(relative, f"{name}, over the baseline {columns.baseline_name!r},", power)
    rates = Rates(rows, rate[rows], weight[rows]) if to_fit else rates
    return rates, baseline[rates.rows]


def _as_sample(features: Features, rates: Rates, baseline: Array | None) -> Sample:
    return Sample(take_rows(features, rates.rows), rates.rate, rates.weight, baseline, rates.rows)


def read_sample(
    columns: Columns,
    table: Table,
    y: Any,
    weight: Any,
    power: float | None,
    *,
    refuse_new: bool,
    to_fit: bool = False,
) -> Sample:
    """Read rows that a model is scored on."""
    amounts = _read_rates(columns, table, y, weight, power, to_fit=to_fit)
    return _as_sample(columns.features_in(table, refuse_new=refuse_new), *amounts)


def _declared_factors(columns: Columns, feature_types: Any) -> list[int]:
    """Return the positions of the features that `feature_types` calls categorical."""
    if feature_types is None:
        return []
    if len(feature_types) != len(columns.features):
        raise ValueError(
            f"feature_types has {len(feature_types)} entries, but X has "
            f"{len(columns.features)} features, apart from any exposure or baseline."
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
    rates, baseline = _read_rates(columns, table, y, weight, power, to_fit=True)
    if not rates.rate.any():
        raise ValueError(f"{total_name(y)} is 0 in every row, so there is no rate to fit.")
    if is_first_fit:
        columns = columns.learn(table, rates.rows, _declared_factors(columns, feature_types))
    else:
        columns = columns.extend(table, rates.rows)
    return columns, _as_sample(columns.features_in(table), rates, baseline)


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
            given = columns, read_table(X), y, weight, power
            samples.append(read_sample(*given, refuse_new=refuse_new, to_fit=True))
        except (TypeError, ValueError) as error:
            raise type(error)(f"In eval_set[{i}]: {error}") from error
    return samples
