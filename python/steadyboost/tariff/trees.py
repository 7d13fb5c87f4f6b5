"""Adds up trees, whose paths each use at most two features, as tables.

A leaf applies to a set of rows of one table: some bands or levels of one feature, crossed with
some of another. Its value is added to the logarithm of the factor in each of those cells.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import xgboost
from numpy.typing import NDArray

from ..columns import Array, Columns
from ..columns.factors import Factor
from ..estimator.bands import shortest
from ..estimator.model_file import Codes, ModelFile, Tree, category_sets
from .axes import Axis, Bands, Levels
from .grids import Grid, checked_shape, unweighted

# In a pair, a factor with more levels than this lists only those that differ from a new label.
_MOST_LISTED = 50
_LEAVES_AT_ONCE = 128


class _Turn(NamedTuple):
    """One step of a path."""

    #: The threshold of a number, or the codes of a factor that go to the right.
    rule: Any
    blanks_go_right: bool
    goes_right: bool


class _Leaf(NamedTuple):
    value: float
    #: The steps that lead to it, by the position of their feature.
    turns: dict[int, tuple[_Turn, ...]]


def _leaves(tree: Tree, names: list[str]) -> Iterator[_Leaf]:
    keys = "left_children", "right_children", "split_indices", "split_conditions", "default_left"
    left, right, features, values, blanks_go_left = (tree[key].tolist() for key in keys)
    sets = category_sets(tree)
    waiting: list[tuple[int, dict[int, tuple[_Turn, ...]]]] = [(0, {})]
    while waiting:
        node, turns = waiting.pop()
        if len(turns) > 2:
            raise ValueError(
                f"A tree joins {[names[i] for i in turns]}, but a table has at most two features. "
                "Fit the model with `interactions=0` for main effects alone, or with a number of "
                "pairs, such as `interactions=5`."
            )
        if left[node] < 0:
            yield _Leaf(values[node], turns)
            continue
        feature, rule = features[node], sets.get(node, values[node])
        for child in (left[node], right[node]):
            turn = _Turn(rule, not blanks_go_left[node], child == right[node])
            waiting.append((child, turns | {feature: (*turns.get(feature, ()), turn)}))


class _Side(NamedTuple):
    """An axis, with what a booster is given for each of its rows: a number, a code or NaN."""

    axis: Axis
    values: NDArray[Any]

    def goes_right(self, rule: float | Codes, blanks_go_right: bool) -> NDArray[np.bool_]:
        if isinstance(rule, float):
            right = self.values >= rule
        else:
            right = rule.take(rule.searchsorted(self.values), mode="clip") == self.values
        return np.where(np.isnan(self.values), blanks_go_right, right)

    def reached(self, turns: Iterable[_Turn]) -> NDArray[np.bool_]:
        """Return which rows take all of these turns."""
        reached = np.ones(len(self.values), bool)
        for rule, blanks_go_right, goes_right in turns:
            reached &= self.goes_right(rule, blanks_go_right) == goes_right
        return reached


def _bands(turns: list[_Turn], origin: float) -> _Side:
    # An infinite threshold only parts the blanks from all numbers.
    thresholds = sorted({turn.rule for turn in turns} - {-np.inf, np.inf})
    edges = tuple(shortest(threshold, origin) for threshold in thresholds)
    return _Side(Bands(edges), np.array([-np.inf, *thresholds, np.nan]))


def _levels(turns: list[_Turn], factor: Factor, *, in_pair: bool) -> _Side:
    n_labels = len(factor.labels)
    new = n_labels if factor.reserved else np.nan
    codes = np.array([*range(n_labels), new, np.nan if factor.blanks else new], float)
    side = _Side(Levels(tuple(factor.labels)), codes)
    if not in_pair or n_labels <= _MOST_LISTED:
        return side
    differs = np.zeros(n_labels, bool)
    for turn in {id(turn.rule): turn for turn in turns}.values():
        right = side.goes_right(turn.rule, turn.blanks_go_right)
        differs |= right[:n_labels] != right[n_labels]
    labels = tuple(factor.labels[code] for code in np.flatnonzero(differs))
    return _Side(Levels(labels), codes[np.append(differs, [True, True])])


def _table(positions: tuple[int, ...], leaves: list[_Leaf], columns: Columns) -> Grid:
    features, sides = tuple(columns.features[i] for i in positions), []
    for i, name in zip(positions, features, strict=True):
        turns = [turn for leaf in leaves for turn in leaf.turns[i]]
        if factor := columns.factors.get(name):
            sides.append(_levels(turns, factor, in_pair=len(features) == 2))
        else:
            sides.append(_bands(turns, columns.origins.get(name, 0)))
    axes = [side.axis for side in sides]
    logs: Array = np.zeros(checked_shape(features, axes))
    for start in range(0, len(leaves), _LEAVES_AT_ONCE):
        some = leaves[start : start + _LEAVES_AT_ONCE]
        first, *second = (
            np.array([side.reached(leaf.turns[i]) for leaf in some], np.float64)
            for i, side in zip(positions, sides, strict=True)
        )
        values = np.array([leaf.value for leaf in some])
        logs += (first.T * values) @ second[0] if second else values @ first
    return unweighted(features, axes, np.exp(logs, out=logs))


def tables_of(booster: xgboost.Booster, columns: Columns) -> tuple[float, list[Grid]]:
    """Return a base rate and tables whose product is what a booster with a log link predicts."""
    file = ModelFile(booster)
    if "trees" not in file.model:
        raise ValueError(
            "The linear booster has no tables. Fit trees, with `interactions=0` for main effects."
        )
    by_features = defaultdict(list)
    for data in file.model["trees"]:
        for leaf in _leaves(Tree(data), columns.features):
            by_features[tuple(sorted(leaf.turns))].append(leaf)
    constant = sum(leaf.value for leaf in by_features.pop((), []))
    config = json.loads(booster.save_config())["learner"]["learner_model_param"]
    (base_score,) = json.loads(config["base_score"])
    grids = [_table(key, by_features[key], columns) for key in sorted(by_features)]
    return float(base_score * np.exp(constant)), grids
