"""Turns the parameter `cv` into folds of a sample."""

import numbers
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, check_cv

from ..columns import BadRows, as_coded, read_series
from .samples import Sample

Positions: TypeAlias = NDArray[np.integer[Any]]


class Fold(NamedTuple):
    """Positions in a sample."""

    train: Positions
    test: Positions


def group_codes(groups: Any, n_rows: int) -> Positions | None:
    """Return a number for the group of each row, if there are groups."""
    if groups is None:
        return None
    if len(shape := np.shape(groups)) != 1 or shape[0] != n_rows:
        raise ValueError(f"groups has the shape {shape}, but needs one value for each row.")
    codes = as_coded(read_series(groups)).codes
    if (codes < 0).any():
        raise ValueError(f"groups is missing {BadRows(codes < 0)}.")
    return codes


def _random_folds(n_folds: int, sample: Sample, codes: Positions | None, seed: int) -> list[Fold]:
    """Deal out whole groups, or else single rows so that the folds share the claims evenly."""
    n_rows = len(sample.rate)
    if n_folds < 2:
        raise ValueError(f"cv is {n_folds}, but there must be at least 2 folds.")
    if n_rows < n_folds:
        raise ValueError(f"cv={n_folds} needs {n_folds} rows with weight, but n_samples={n_rows}.")
    if codes is not None:
        if (n_groups := len(np.unique(codes))) < n_folds:
            raise ValueError(f"cv={n_folds} needs {n_folds} groups, but there are {n_groups}.")
        splitter = GroupKFold(n_folds, shuffle=True, random_state=seed)
        return [Fold(*parts) for parts in splitter.split(sample.rate, groups=codes)]
    order = np.random.default_rng(seed).permutation(n_rows)
    order = order[np.argsort(sample.rate[order] > 0, kind="stable")]
    fold = np.empty(n_rows, int)
    fold[order] = np.arange(n_rows) % n_folds
    return [Fold(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(n_folds)]


def _given_folds(splits: Any, sample: Sample, n_rows: int) -> Iterator[Fold]:
    """Translate splits of the user's rows, some of which the sample may have left out."""
    place = np.full(n_rows, -1)
    place[sample.rows] = np.arange(len(sample.rate))
    for number, parts in enumerate(splits):
        try:
            train, test = (place[np.asarray(part) if len(part) else []] for part in parts)
        except (IndexError, TypeError, ValueError) as error:
            raise ValueError(
                f"Split {number} of cv must be two arrays of positions among {n_rows} rows: {error}"
            ) from error
        fold = Fold(train[train >= 0], test[test >= 0])
        if len(both := fold.test[np.isin(fold.test, fold.train)]):
            bad = BadRows(np.isin(place, both))
            raise ValueError(f"Split {number} of cv both trains and tests {bad}.")
        yield fold


def read_folds(
    cv: Any, X: Any, y: Any, groups: Any, sample: Sample, *, codes: Positions | None, seed: int
) -> list[Fold]:
    """Return the folds that have a positive total to learn from, and any row to test on."""
    if isinstance(cv, numbers.Integral):
        folds = _random_folds(int(cv), sample, None if codes is None else codes[sample.rows], seed)
    else:
        folds = list(_given_folds(check_cv(cv).split(X, y, groups), sample, len(y)))
    usable = [fold for fold in folds if len(fold.test) and sample.rate[fold.train].any()]
    if not usable:
        raise ValueError(
            f"None of the {len(folds)} splits of cv has both a positive total to train on and a "
            "row to test on."
        )
    return usable
