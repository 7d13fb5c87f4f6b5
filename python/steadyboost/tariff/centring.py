"""Moves what tables have in common between them, which changes no price.

Doubling one row of a pair's table, and halving that row of the feature's own table, leaves every
price as it was. Here are two ways to choose among all such tariffs: by the exposure (Lengerich and
others, arXiv 1911.04974), and by base levels, as a GLM does.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import linalg

from ..columns import Array, Table
from .grids import Grid, merged, unweighted
from .inputs import Inputs, Locator

# The exposure may not settle which of two features an effect belongs to, as when each district
# lies in one region. So this share of it is spread over the cells as if they were independent.
_SPREAD = 1e-9
# A table is left out if all its factors are this close to 1.
_NEGLIGIBLE = 1e-9


def _margins(logs: Array, exposure: Array) -> tuple[Array, Array]:
    """Return the effects of rows and of columns whose sum is nearest to a table.

    This is weighted least squares. Each row's effect is the mean of what the columns' effects leave
    of it, and putting that in gives one equation for each column.
    """
    if logs.shape[0] < logs.shape[1]:
        return _margins(logs.T, exposure.T)[::-1]
    of_rows, of_columns = exposure.sum(axis=1), exposure.sum(axis=0)
    of_rows, of_columns = of_rows / of_rows.sum(), of_columns / of_columns.sum()
    # This is each row's exposure as shares. A row that has none takes those of all rows together.
    shares = np.outer(_SPREAD * np.where(of_rows > 0, of_rows, 1), of_columns)
    shares += exposure / exposure.sum()
    shares /= shares.sum(axis=1, keepdims=True)
    means = np.einsum("ij,ij->i", shares, logs)

    weights = shares * of_rows[:, None]
    system = -weights.T @ shares
    system[np.diag_indices_from(system)] += weights.sum(axis=0)
    target = np.einsum("ij,ij->j", weights, logs) - means @ weights
    # A constant can move between rows and columns, so the heaviest column is held at 0.
    free = (of_columns > 0) & (np.arange(len(of_columns)) != of_columns.argmax())
    columns = np.zeros(len(of_columns))
    if free.any():
        columns[free] = linalg.lu_solve(linalg.lu_factor(system[np.ix_(free, free)]), target[free])
    rows = means - shares @ columns
    empty = of_columns == 0
    columns[empty] = of_rows @ (logs[:, empty] - rows[:, None])
    return rows, columns


def _taken_out(pair: Grid, rows: Array, columns: Array) -> Iterator[Grid]:
    """Yield a pair's table without these factors of its rows and columns, and a table of each."""
    factor = pair.factor / rows[:, None]
    factor /= columns
    yield pair._replace(factor=factor)
    for name, axis, effect in zip(pair.features, pair.axes, (rows, columns), strict=True):
        yield unweighted((name,), [axis], effect)


def centred(
    base_rate: float, grids: Sequence[Grid], inputs: Inputs, table: Table, exposure: Array
) -> tuple[float, list[Grid]]:
    """Return the same prices, with the exposure of these rows in every cell.

    Under that exposure the factors have a geometric mean of 1 in each table, and along each row and
    each column of a pair's. A table that is then 1 throughout is dropped.
    """
    locator = Locator(grids, inputs)
    rows = locator.rows_of(table)
    # A feature's own table has to list all its labels, whichever of them its pairs list.
    parts = [unweighted((name,), [axis], np.ones(len(axis))) for name, axis in locator.axes.items()]
    order = {name: i for i, name in enumerate(inputs.names)}
    parts.sort(key=lambda grid: order.get(grid.features[0], len(order)))
    for grid in grids:
        if len(grid.features) == 1:
            parts.append(grid)
        else:
            weights = locator.sums(grid, rows, exposure)
            margins = map(np.exp, _margins(np.log(grid.factor), weights))
            parts += _taken_out(grid._replace(exposure=weights), *margins)

    kept, paired = [], set[str]()
    for grid in reversed(merged(parts)):
        if len(grid.features) == 1:
            weights = np.bincount(rows[grid.features[0]], exposure, len(grid.factor)).astype(float)
            mean = np.exp(np.average(np.log(grid.factor), weights=weights))
            base_rate, grid = base_rate * mean, Grid(*grid[:2], grid.factor / mean, weights)
        has_effect = max(grid.factor.max() - 1, 1 - grid.factor.min()) > _NEGLIGIBLE
        if has_effect or (len(grid.features) == 1 and grid.features[0] in paired):
            kept.append(grid)
            paired.update(grid.features)
    return float(base_rate), kept[::-1]


def rebased(base_rate: float, locator: Locator, bases: dict[str, int]) -> tuple[float, list[Grid]]:
    """Return the same prices, with factors of 1 wherever a feature is at its base.

    Each base is a row on the feature's finest axis.
    """

    def base_in(grid: Grid, dimension: int) -> int:
        name = grid.features[dimension]
        return int(grid.axes[dimension].rows_for(locator.axes[name])[bases[name]])

    parts = [grid for grid in locator.grids if len(grid.features) == 1]
    for pair in (grid for grid in locator.grids if len(grid.features) == 2):
        first, second = (name in bases for name in pair.features)
        rows = pair.factor[:, base_in(pair, 1)] if second else np.ones(len(pair.axes[0]))
        columns = np.ones(len(pair.axes[1]))
        if first:
            columns = pair.factor[base_in(pair, 0)] / rows[base_in(pair, 0)]
        parts += _taken_out(pair, rows, columns) if first or second else [pair]

    grids = merged(parts)
    for i, grid in enumerate(grids):
        if len(grid.features) == 1 and grid.features[0] in bases:
            at_base = grid.factor[base_in(grid, 0)]
            base_rate, grids[i] = base_rate * at_base, grid._replace(factor=grid.factor / at_base)
    return float(base_rate), grids
