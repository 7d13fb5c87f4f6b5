"""The rows that a spread is fitted to."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ..columns import Array, Features, take_rows

# The folds' errors count as drift only if chance would make them so large this seldom.
_DRIFT_SIGNIFICANCE = 0.01
# So many of the largest errors are cut to the size of the next.
_FREAKS = 3


class HeldOut(NamedTuple):
    """Rows with their predictions by models that did not train on them."""

    total: Array
    #: The expected total, which is positive.
    mean: Array
    exposure: Array
    #: The user's sample weight alone.
    weight: Array
    fold: NDArray[np.intp]
    #: The codes of the user's groups, if there are any.
    group: NDArray[np.intp] | None
    features: Features
    #: "q" for each number and "c" for each factor.
    feature_types: list[str]


def thinned(rows: HeldOut, most: int) -> HeldOut:
    """Return at most so many rows, weighted to stand for them all, with a mean weight of 1.

    What shows the spread is rare in much data: a claim, or a very large one. Such rows are the
    likeliest to be kept, and count for correspondingly less.
    """
    weight = rows.weight
    kept = np.flatnonzero(weight)
    if len(kept) > most:
        ratio = rows.total / rows.mean
        merits: list[Any] = [1, rows.total > 0, ratio, np.abs(rows.total - rows.mean)]
        merit = np.sum([weight * each / (np.sum(weight * each) or 1) for each in merits], axis=0)
        chance = np.minimum(most * merit / merit.sum(), 1)
        if 0 < (zeros := chance[rows.total == 0].sum()) < 1:  # However rare, zeros stay possible.
            chance[rows.total == 0] /= zeros
        # Even steps through the rows in order of their surprise leave little to luck.
        order = np.lexsort((rows.mean, ratio))
        kept = np.sort(order[np.diff(np.floor(chance[order].cumsum() + 0.5), prepend=0) > 0])
        weight = weight / np.where(chance > 0, chance, 1)
    return HeldOut(
        rows.total[kept],
        rows.mean[kept],
        rows.exposure[kept],
        weight[kept] / weight[kept].mean(),
        rows.fold[kept],
        None if rows.group is None else rows.group[kept],
        take_rows(rows.features, kept),
        rows.feature_types,
    )


def level_error(rows: HeldOut) -> float:
    """Return the relative standard error that all of a model's predictions share.

    Their level is that of the training total, which had its own luck. And if whole folds miss by
    more than luck explains, as folds in time order do, then new rows will miss by as much.
    """
    expected = rows.weight * rows.mean
    error = rows.weight * (rows.total - rows.mean) / expected.sum()
    fold = np.unique(rows.fold, return_inverse=True)[1]
    group = np.arange(len(fold)) if rows.group is None else rows.group
    # A group's rows within a fold may share their luck, so they are taken together.
    cells, cell = np.unique(group * (fold.max() + 1) + fold, return_inverse=True)
    cell_error = np.bincount(cell, error)
    luck = np.bincount(cells % (fold.max() + 1), cell_error**2)
    # A freak total moves the mean, but not the level of ordinary rows. The law's tail holds it.
    squares = np.sort(cell_error**2)
    variance = np.minimum(squares, squares[-1 - min(_FREAKS, len(squares) // 100)]).sum()
    miss, share = np.bincount(fold, error), np.bincount(fold, expected) / expected.sum()
    # A fold's predictions carry the luck of the rows that they were trained on too.
    luck = luck + share**2 * luck.sum()
    if luck.all() and stats.chi2.sf(np.sum(miss**2 / luck), len(luck)) < _DRIFT_SIGNIFICANCE:
        variance = max(variance, np.sum((miss**2 - luck) / share))
    return float(min(np.sqrt(variance), 1))
