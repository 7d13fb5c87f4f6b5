"""Measures how well a tariff fits some rows, beside any other models."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import d2_tweedie_score

from ..columns import Array, Table, as_amounts, as_rates
from ..estimator.parameters import checked_power
from .grids import Key
from .inputs import Locator

OWN_NAME = "This tariff"


class Review(NamedTuple):
    """What a report says about the rows."""

    power: float
    observed: Array
    exposure: Array
    sample_weight: Any
    #: Each model's totals, by its name. The tariff's come first.
    predicted: dict[str, Array]
    #: Each model's `d2`, and its predicted total over the observed one as `balance`.
    scores: pd.DataFrame
    #: The observed and the predicted total in each cell of each table.
    cells: dict[Key, tuple[Array, Array]]


def review(
    locator: Locator,
    table: Table,
    y: Any,
    sample_weight: Any,
    totals: Mapping[str, Any],
    power: float,
) -> Review:
    """Compare observed totals with those of each model, in all and in every cell."""
    exposure, power = locator.inputs.exposure_in(table), checked_power(power)
    name = locator.inputs.exposure or "exposure"
    used, rate, weight = as_rates(y, exposure, sample_weight, power=power, exposure_name=name)
    if not rate.any():
        raise ValueError("The total is 0 in every row, so there is nothing to compare with.")
    predicted = {name: as_amounts(each, name, len(exposure)) for name, each in totals.items()}
    rates = {name: each[used] / exposure[used] for name, each in predicted.items()}
    scores = {
        name: {
            # A baseline of 0 gives a rate of 0, at which the deviance is not defined.
            "d2": d2_tweedie_score(rate, np.fmax(each, 1e-300), sample_weight=weight, power=power),
            "balance": each @ weight / (rate @ weight),
        }
        for name, each in rates.items()
    }
    rows = {name: each[used] for name, each in locator.rows_of(table).items()}
    cells = {
        grid.features: (
            locator.sums(grid, rows, rate * weight),
            locator.sums(grid, rows, rates[OWN_NAME] * weight),
        )
        for grid in locator.grids
    }
    observed = as_amounts(y, "y")
    return Review(
        power, observed, exposure, sample_weight, predicted, pd.DataFrame(scores).T, cells
    )
