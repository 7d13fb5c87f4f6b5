"""A base rate and tables of factors, which together give the rate of any row."""

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from ..columns import Array, Table, as_amounts
from ..estimator import TweedieModel, unwrap
from ..estimator.parameters import DEFAULT_POWER
from . import files
from .centring import centred, rebased
from .frames import as_frame, as_grids
from .grids import Grid, Key
from .inputs import Inputs, Locator
from .product import product
from .review import OWN_NAME, review
from .sql import query
from .trees import tables_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# A longer query would take a database minutes to run, and a longer report a browser to open.
_MOST_ROWS_AS_TEXT = 100_000


def _positive(value: Any, name: str) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"{name} is {value!r}, but must be a positive number.")
    return float(value)


def _weighted(amounts: Array, sample_weight: Any) -> Array:
    if sample_weight is not None:
        amounts = amounts * as_amounts(sample_weight, "sample_weight", len(amounts))
    if not amounts.any():
        raise ValueError("There are no rows, or the exposure or sample weight is zero in all.")
    return amounts


class Tariff:
    """Rating tables: a row's rate is the base rate, times one factor from each table.

    Make one with :meth:`from_estimator` or :meth:`load`, or write your own tables. Tariffs multiply
    with ``*``, by each other or by a number. No method changes a tariff: each returns a new one.

    Parameters
    ----------
    base_rate : float
        The rate of a row whose factors are all 1.
    tables : dict
        From a tuple of one or two feature names to a data frame with the column ``factor``. Its
        index has a level for each feature. That holds bands such as ``"[18, 25)"``, from ``-inf``
        to ``inf``, or labels and the row ``"(other)"``. Either kind has the row ``"(blank)"``.
    exposure : str, optional
        The column that turns a rate into a total.
    baseline : str, optional
        The column with a known rate, which the tables multiply.

    Attributes
    ----------
    base_rate : float
        As above. It may be changed.
    tables : dict
        As above, with the ``exposure`` behind each row. They may be edited, and are checked when
        they are next used.
    power : float or None
        The variance power of the model, if there was a single one.

    Raises
    ------
    ValueError
        If a table has a gap or overlap, a repeated or missing row, or a factor that is not
        positive. The message names the table and the row.

    Examples
    --------
    >>> model = XGBTweedieRegressor(exposure="years", interactions=5).fit(policies, costs)
    >>> tariff = Tariff.from_estimator(model, policies)
    >>> tariff.tables["region",].loc["north", "factor"] *= 1.1
    >>> tariff.rebalance(policies, costs.sum()).save("tariff.xlsx")
    """

    def __init__(
        self,
        base_rate: float,
        tables: Mapping[Key, pd.DataFrame],
        *,
        exposure: str | None = None,
        baseline: str | None = None,
    ) -> None:
        inputs = Inputs([], exposure, baseline)
        grids = as_grids(tables, inputs)
        names = [name for grid in grids for name in grid.features] + [exposure, baseline]
        inputs = replace(inputs, names=list(dict.fromkeys(filter(None, names))))
        self._adopt(files.Contents(base_rate, grids, inputs, None))

    def _adopt(self, contents: files.Contents) -> Self:
        self.base_rate = _positive(contents.base_rate, "base_rate")
        self.tables = {grid.features: as_frame(grid) for grid in contents.grids}
        self.power, self._inputs = contents.power, contents.inputs
        self._remember(contents.grids)
        return self

    def _remember(self, grids: Sequence[Grid]) -> None:
        frames = {key: frame.copy() for key, frame in self.tables.items()}
        self._checked = frames, Locator(grids, self._inputs)

    @classmethod
    def _of(
        cls, base_rate: float, grids: Sequence[Grid], inputs: Inputs, power: float | None
    ) -> Self:
        return cls.__new__(cls)._adopt(files.Contents(base_rate, grids, inputs, power))

    @property
    def _locator(self) -> Locator:
        """The tables as arrays. They are read again only if someone has edited the frames."""
        frames, tables = self._checked[0], self.tables
        if frames.keys() != tables.keys() or not all(frames[k].equals(tables[k]) for k in frames):
            self._remember(as_grids(tables, self._inputs))
        return self._checked[1]

    @property
    def _base_rate(self) -> float:
        return _positive(self.base_rate, "base_rate")

    def __getstate__(self) -> dict[str, Any]:
        """Pickle only plain values and frames, which do not depend on the classes in here."""
        public = {name: getattr(self, name) for name in ("base_rate", "tables", "power")}
        return public | {"inputs": asdict(self._inputs)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Open a pickle, or make a copy that shares no table."""
        inputs = Inputs(**state["inputs"])
        grids = as_grids(state["tables"], inputs)
        self._adopt(files.Contents(state["base_rate"], grids, inputs, state["power"]))

    def __repr__(self) -> str:
        """Give the base rate, and the size of each table."""
        sizes = ", ".join(f"{key}: {len(frame)} rows" for key, frame in self.tables.items())
        return f"Tariff(base_rate={self.base_rate:.6g}, tables={{{sizes}}})"

    @classmethod
    def from_estimator(cls, model: Any, X: Any, sample_weight: Any = None) -> Self:
        """Turn a model's trees into tables, which give the same rate for any row.

        Parameters
        ----------
        model : XGBTweedieRegressor or XGBTweedieRegressorCV
            Fitted with ``interactions``, or a search that ends in such a model.
        X : frame, array or sparse matrix
            The features and the exposure, usually those of training. The tables are centred on
            these rows and show their exposure. No price depends on them.
        sample_weight : array-like, optional
            Multiplies the exposure.

        Returns
        -------
        Tariff
            With a table for each feature and each pair that the trees use.

        Raises
        ------
        ValueError
            If a path in a tree has more than two features, or a table would have more than ten
            million rows.
        TypeError
            If the model is of another class, or a pipeline changes its input.
        """
        model, given = unwrap(model, X)
        if not isinstance(model, TweedieModel) or given is not X:
            raise TypeError(
                "A tariff is made from the trees alone. For a pipeline, pass `pipeline[-1]` and "
                "`pipeline[:-1].transform(X)`. The tariff then takes such transformed rows."
            )
        base_rate, grids = tables_of(model.get_booster(), model.columns_)
        inputs = Inputs.of(model.columns_, model.handle_unknown)
        centre = _centre(base_rate, grids, inputs, X, sample_weight)
        return cls._of(*centre, inputs, model.power_)

    def predict(self, X: Any) -> Array:
        """Return the expected total of each row: its rate times its exposure.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features that have tables, the exposure, and any baseline.

        Returns
        -------
        ndarray of shape (n_rows,)
            The expected totals.
        """
        table = self._inputs.read(X)
        return self._inputs.exposure_in(table) * self._rates(table)

    def predict_rate(self, X: Any) -> Array:
        """Return the expected total of each row for one unit of exposure.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features that have tables, and any baseline.

        Returns
        -------
        ndarray of shape (n_rows,)
            The rates.
        """
        return self._rates(self._inputs.read(X))

    def _rates(self, table: Table) -> Array:
        locator = self._locator
        rows, rates = locator.rows_of(table), self._base_rate * self._inputs.baseline_in(table)
        for grid in locator.grids:
            rates *= grid.factor.take(locator.cells(grid, rows))
        return rates

    def exposure_of(self, X: Any) -> Array:
        """Return the exposure of each row.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure.

        Returns
        -------
        ndarray of shape (n_rows,)
            Ones, if the tariff has no exposure.
        """
        return self._inputs.exposure_in(self._inputs.read(X))

    def __mul__(self, other: "Tariff | float") -> Self:
        """Multiply every rate by a number, or by that of another tariff.

        The product takes the exposure of the first. But one of power 2 gives way to the other,
        since the exposure of a severity is its number of claims.
        """
        if isinstance(other, numbers.Real):
            base_rate = self._base_rate * _positive(other, "The multiplier")
            return self._of(base_rate, self._locator.grids, self._inputs, self.power)
        if not isinstance(other, Tariff):
            return NotImplemented
        first, second = (other, self) if self.power == 2 != other.power else (self, other)
        grids, inputs = product(first._locator, second._locator)
        return self._of(first._base_rate * second._base_rate, grids, inputs, None)

    __rmul__ = __mul__

    def centre(self, X: Any, sample_weight: Any = None) -> Self:
        """Return the same prices in the tables that :meth:`from_estimator` would give.

        Use it to count the exposure again, after an edit or a product, or for another portfolio.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure.
        sample_weight : array-like, optional
            Multiplies the exposure.

        Returns
        -------
        Tariff
            Under this exposure, its factors have a geometric mean of 1 in each table, and along
            each row and column of a pair's.
        """
        centre = _centre(self._base_rate, self._locator.grids, self._inputs, X, sample_weight)
        return self._of(*centre, self._inputs, self.power)

    def rebase(self, levels: Mapping[str, Any]) -> Self:
        """Return the same prices, with a factor of 1 at the chosen level of some features.

        Parameters
        ----------
        levels : dict
            From a feature's name to a label, a number in the band, or the name of a row.

        Returns
        -------
        Tariff
            Its pairs have a factor of 1 at those levels too. With a level for every feature, its
            base rate is the rate of that risk.

        Raises
        ------
        ValueError
            If a feature has no table, or no such level.
        """
        locator = self._locator
        if absent := [name for name in levels if name not in locator.axes]:
            raise ValueError(f"{absent} have no tables. Those that have are {list(locator.axes)}.")
        bases = {name: locator.row_named(name, level) for name, level in levels.items()}
        return self._of(*rebased(self._base_rate, locator, bases), self._inputs, self.power)

    def rebalance(self, X: Any, total: float, sample_weight: Any = None) -> Self:
        """Return the same tables, with the base rate at which some rows come to a given total.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure.
        total : float
            What :meth:`predict` should add up to on these rows.
        sample_weight : array-like, optional
            Multiplies each row's part of that sum.

        Returns
        -------
        Tariff
            With every rate changed by the same factor.
        """
        now = _weighted(self.predict(X), sample_weight).sum()
        return self * (_positive(total, "total") / float(now))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the tariff to files that people can edit. If that fails, earlier ones stay whole.

        Parameters
        ----------
        path : path
            One Excel workbook if it ends in ``.xlsx``, and otherwise a folder of CSV files. In
            a folder, only the files of an earlier tariff are replaced.
        """
        grids = self._locator.grids
        files.save(files.Contents(self._base_rate, grids, self._inputs, self.power), Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read what :meth:`save` wrote, with any edits.

        Parameters
        ----------
        path : path
            The workbook or the folder.

        Returns
        -------
        Tariff
            It needs no model.

        Raises
        ------
        ValueError
            If the files are not a whole and consistent tariff. The message names the file, the
            row and the cause.
        """
        return cls._of(*files.load(Path(path)))

    def _small_locator(self, purpose: str) -> Locator:
        """Return the tables, unless they are too long for a query or a report."""
        locator = self._locator
        if (n_rows := sum(grid.factor.size for grid in locator.grids)) > _MOST_ROWS_AS_TEXT:
            raise ValueError(
                f"The tables have {n_rows:,} rows, but {purpose} holds at most "
                f"{_MOST_ROWS_AS_TEXT:,}. Use `save`, or a model with smaller pairs."
            )
        return locator

    def to_sql(self, table: str | Sequence[str], *, keep: str | Sequence[str] = ()) -> str:
        """Return a query that gives the rate of each row of a database table.

        Parameters
        ----------
        table : str or sequence of str
            The name of the table or view, or its schema and its name. Each is quoted.
        keep : str or sequence of str, optional
            Columns to return before the rate, such as the number of the policy.

        Returns
        -------
        str
            A ``SELECT`` whose last column is ``rate``. That is null for a label that
            :meth:`predict_rate` would refuse as new or as ambiguous.
        """
        table, keep = ([each] if isinstance(each, str) else list(each) for each in (table, keep))
        return query(self._base_rate, self._small_locator("a query"), table, keep)

    def plot(self, *features: str, ax: "Axes | None" = None) -> "Figure":
        """Draw a table: steps for a number, dots for a factor, and a heat map for a pair.

        Parameters
        ----------
        *features : str
            The one or two features of the table. With none, every table is drawn.
        ax : matplotlib.axes.Axes, optional
            Where to draw a single table. By default a new figure is made.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that was drawn on.

        Raises
        ------
        ValueError
            If there is no such table, or `ax` is given for several.
        """
        from .plots import plot_tables  # Rating does not need matplotlib.

        grids = [g for g in self._locator.grids if not features or {*features} == {*g.features}]
        if not grids:
            raise ValueError(f"There is no table of {features}, only of {list(self.tables)}.")
        if ax is not None and len(grids) > 1:
            raise ValueError("`ax` holds one table. Name its features.")
        return plot_tables(grids, ax)

    def to_html(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        compare: Mapping[str, Any] | None = None,
        power: float | None = None,
        title: str = "Tariff",
    ) -> str:
        """Return a report of the tables, their plots, and how well they fit some rows.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure of rows that were held out of training.
        y : array-like
            The observed total of each row.
        sample_weight : array-like, optional
            Multiplies the exposure as the weight of a row's rate.
        compare : dict, optional
            From a name to another model or tariff, which is judged on the same rows.
        power : float, optional
            That of the deviance. By default it is the model's, or 1.5 if there is none.
        title : str, default="Tariff"
            The heading.

        Returns
        -------
        str
            One HTML page, which has no scripts and needs no other file.

        Raises
        ------
        ValueError
            If a total is negative or missing, or the tables have more than 100,000 rows.
        """
        from .report import page  # Rating does not need matplotlib.

        locator, totals = self._small_locator("a report"), {OWN_NAME: self.predict(X)}
        for name, estimator in (compare or {}).items():
            if name == OWN_NAME:
                raise ValueError(f"{OWN_NAME!r} is taken in `compare`. Choose another name.")
            model, given = unwrap(estimator, X)
            totals[str(name)] = model.predict(given)
        power = (self.power or DEFAULT_POWER) if power is None else power
        found = review(locator, self._inputs.read(X), y, sample_weight, totals, power)
        return page(title, self._base_rate, locator, found)


def _centre(
    base_rate: float, grids: Sequence[Grid], inputs: Inputs, X: Any, sample_weight: Any
) -> tuple[float, list[Grid]]:
    table = inputs.read(X)
    exposure = _weighted(inputs.exposure_in(table), sample_weight)
    # A label that the model would refuse to price can still be counted.
    return centred(base_rate, grids, replace(inputs, handle_unknown="average"), table, exposure)
