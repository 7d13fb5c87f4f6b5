"""Multiplies two tariffs, whose bands, labels and columns may differ."""

from dataclasses import replace

import numpy as np

from ..columns.tables import Coded
from .axes import Axis, Levels
from .grids import Grid, merged, unweighted
from .inputs import Inputs, Locator


def _joint_inputs(first: Inputs, second: Inputs) -> Inputs:
    def features(inputs: Inputs) -> list[str]:
        return [name for name in inputs.names if name not in (inputs.exposure, inputs.baseline)]

    if first.baseline and second.baseline:
        raise ValueError("Both tariffs have a baseline, but a tariff can have only one.")
    if first.blanks != second.blanks:
        raise ValueError(
            f"One tariff takes the numbers {first.blanks} for blanks, and the other "
            f"{second.blanks}. Fit both models with the same `missing`."
        )
    by_name = first.by_name and second.by_name
    if not by_name and features(first) != features(second):
        raise ValueError(
            f"One tariff has the features {features(first)}, and the other {features(second)}. "
            "Fit both models on frames, or on arrays with the features in the same places."
        )
    is_strict = "error" in (first.handle_unknown, second.handle_unknown)
    joint = replace(
        first,
        exposure=first.exposure or second.exposure,
        baseline=first.baseline or second.baseline,
        origins=second.origins | first.origins,
        handle_unknown="error" if is_strict else "average",
    )
    needed = [*first.names, *features(second), joint.exposure, joint.baseline]
    return replace(joint, names=[name for name in dict.fromkeys(needed) if name is not None])


def _with_labels_of(other: Locator, own: Locator) -> list[Grid]:
    """Return the tables of `own`, with a row for each label of `other` that it takes for its own.

    If one tariff has "01" and the other 1, the product has to give either the factors of both.
    """
    aliases: dict[str, dict[str, str]] = {}
    for name in own.factors.keys() & other.factors.keys():
        factor, theirs = own.factors[name], other.factors[name].labels
        column = Coded(np.arange(len(theirs)), theirs, "categories", object)
        codes = factor.codes(name, column, refuse_new=False)
        aliases[name] = {
            str(label): str(factor.labels[int(code)])
            for label, code in zip(theirs, codes, strict=True)
            if code < len(factor.labels) and str(label) != str(factor.labels[int(code)])
        }
    grids = []
    for grid in own.grids:
        for dimension, name in enumerate(grid.features):
            axis: Axis = grid.axes[dimension]
            if isinstance(axis, Levels) and (alias := aliases.get(name)):
                rows = axis.rows_for(Levels((*axis.labels, *alias.values())))
                axes = list(grid.axes)
                axes[dimension] = axis.join(Levels(tuple(alias)))
                grid = unweighted(grid.features, axes, grid.factor.take(rows, dimension))
        grids.append(grid)
    return grids


def product(first: Locator, second: Locator) -> tuple[list[Grid], Inputs]:
    """Return the tables of both together. They show the first's exposure, where it is known."""
    inputs = _joint_inputs(first.inputs, second.inputs)
    for name in first.axes.keys() & second.axes.keys():
        if type(first.axes[name]) is not type(second.axes[name]):
            raise ValueError(f"{name!r} is a number in one tariff, and a factor in the other.")
    theirs = (unweighted(*grid[:3]) for grid in _with_labels_of(first, second))
    return merged([*_with_labels_of(second, first), *theirs]), inputs
