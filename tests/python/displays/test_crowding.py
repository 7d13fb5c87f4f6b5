"""Charts by a feature with many values stay legible."""

from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib import pyplot

from steadyboost import ObservedPredictedDisplay

N = 6000
RNG = np.random.default_rng(0)
COUNTS, NUMBER = RNG.poisson(1, N), (600 * RNG.random(N) ** 2).astype(int)
DATES = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(N) // 10, "D"))
POSTCODES = np.char.add("PC", NUMBER.astype(str))


def display_of(values, **options):
    display = ObservedPredictedDisplay.from_predictions(COUNTS, np.ones(N), values, **options)
    display.figure_.draw_without_rendering()
    pyplot.close(display.figure_)
    return display


@pytest.mark.parametrize(
    ("values", "n_bands"),
    [
        (NUMBER % 80, 80),
        (pd.Categorical(NUMBER % 80), 10),
        (POSTCODES, 10),
        (np.char.add("A very long description of a place " * 3, POSTCODES), 10),
        (DATES, 10),
        (DATES, 600),
    ],
)
def test_labels_are_apart_and_leave_room_for_the_chart(values, n_bands):
    axes = display_of(values, n_bands=n_bands).ax_
    labels = axes.get_xticklabels()
    assert len({label.get_text() for label in labels}) == len(labels) <= 30
    assert axes.get_position().height > 0.5
    if labels[0].get_rotation() != 45:  # Slanted labels have boxes that overlap.
        boxes = [label.get_window_extent() for label in labels]
        assert not any(left.overlaps(right) for left, right in pairwise(boxes))


def test_the_chart_pools_small_levels_and_the_table_keeps_them():
    display = display_of(np.where(NUMBER == 1, None, POSTCODES))
    assert len(display.table) == len(set(NUMBER))
    largest = display.table.nlargest(29, "exposure")
    rest = display.table.drop(largest.index)
    labels = [label.get_text() for label in display.ax_.get_xticklabels()]
    assert labels == [*largest.index, f"({len(rest)} others)"]
    pooled = np.average(rest["observed"], weights=rest["exposure"])
    np.testing.assert_allclose(display.ax_.lines[0].get_ydata(), [*largest["observed"], pooled])


@pytest.mark.parametrize(
    "dates",
    [DATES, DATES.dt.date, DATES.dt.tz_localize("UTC"), pl.from_pandas(DATES).cast(pl.Date)],
)
def test_dates_are_cut_into_bands(dates):
    labels = list(display_of(dates, n_bands=2).table.index)
    assert labels == ["2024-01-01 to 2024-10-26", "2024-10-27 to 2025-08-22"]
