"""What `predict_distribution` returns."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..columns import Array, BadRows, as_amounts, as_series, read_series
from .mixture import BLOCK, Mixture
from .quantiles import quantiles, tabulated_quantiles
from .totals import summed

# An amount this many times a law's mean is beyond all of it, and its square is still finite.
_FAR = 1e100


def _numbers(values: Any, name: str) -> Array:
    try:
        return np.asarray(np.ma.filled(np.ma.asarray(values, np.float64), np.nan))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers: {error}") from None


def _chances(values: Any, name: str) -> Array:
    chances = _numbers(values, name)
    if (bad := ~((chances >= 0) & (chances <= 1))).any():
        raise ValueError(f"{name} is {chances[bad][0]}, but must be from 0 to 1.")
    return chances


def _checked_number(value: Any, name: str, most: float) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) <= most):
        raise ValueError(f"{name} is {value!r}, but must be a number from 0 to {most:g}.")
    return float(value)


class Distribution:
    """The law of each row's total, with the methods of SciPy's frozen distributions.

    Arguments are broadcast against the rows. So ``ppf(0.9)`` and ``cdf(y)`` give one value for each
    row, and ``ppf([[0.1], [0.9]])`` gives two for each.

    Parameters
    ----------
    mixture : Mixture
        The laws. Get this object from ``predict_distribution``, which makes them.
    mean : ndarray
        Their means, in the shape that results are to have.
    level_error : float
        See the attribute.
    unit : int, default=1
        What the mixture counts in.
    groups : Index, optional
        See the attribute.

    Attributes
    ----------
    shape : tuple of int
        ``(n_rows,)``, or ``()`` for the total of all rows.
    level_error : float
        The relative standard error that all rows' means share. Only :meth:`total` uses it.
    groups : Index or None
        For totals by groups, the label of each.

    Examples
    --------
    >>> costs = model.predict_distribution(policies)
    >>> low, high = costs.interval(0.9)
    >>> capital = costs.total().ppf(0.995)
    """

    def __init__(
        self,
        mixture: Mixture,
        mean: Array,
        level_error: float,
        unit: int = 1,
        groups: pd.Index | None = None,
    ) -> None:
        self._mixture, self._mean, self._unit = mixture, mean, unit
        self.shape, self.level_error, self.groups = mean.shape, level_error, groups

    def __repr__(self) -> str:
        """Say how many laws there are."""
        return f"<Distribution of {self._mean.size} total{'s' * (self._mean.size != 1)}>"

    def _shape_with(self, shape: tuple[int, ...], name: str) -> tuple[int, ...]:
        try:
            return np.broadcast_shapes(shape, self.shape)
        except ValueError:
            raise ValueError(
                f"{name} has the shape {shape}, which does not fit {self._mean.size} rows. For "
                "several values in each row, give them as a column, such as [[0.1], [0.9]]."
            ) from None

    def _each(
        self,
        function: Callable[[Mixture, Array], Array],
        values: Array,
        name: str,
        known: Array | None = None,
    ) -> Any:
        """Apply a function to each row and value, block by block, unless its result is known."""
        shape = self._shape_with(values.shape, name)
        result = np.full(shape, np.nan) if known is None else known
        flat, values = result.reshape(-1), np.broadcast_to(values, shape)
        for start in range(0, len(flat), BLOCK):
            block = values.flat[start : start + BLOCK]
            to_do = np.flatnonzero(np.isnan(flat[start : start + BLOCK]) & ~np.isnan(block))
            rows = self._mixture.take((start + to_do) % self._mean.size)
            flat[start + to_do] = function(rows, block[to_do])
        return result[()]

    def _at(
        self, function: Callable[[Mixture, Array], Array], x: Any, below: float, beyond: float
    ) -> Any:
        """Apply a function of amounts, given its values below 0 and at infinity."""

        def anywhere(rows: Mixture, amounts: Array) -> Array:
            is_far = amounts > _FAR * rows.parts[0].law.mean
            inner = function(rows, np.where(is_far | (amounts < 0), 0, amounts))
            return np.where(amounts < 0, below, np.where(is_far, beyond, inner))

        amounts = _numbers(x, "x")
        if self._unit > 1:
            # Dividing could round an amount just below a whole number of units up to it.
            with np.errstate(invalid="ignore"):
                whole, rest = np.divmod(amounts, self._unit)
            amounts = np.where(np.isinf(amounts), amounts, whole + (rest > 0) / 2)
        return self._each(anywhere, amounts, "x")

    def mean(self) -> Any:
        """Return the expected totals, which are those of ``predict``.

        Returns
        -------
        ndarray of shape (n_rows,)
            The means.
        """
        return self._mean.copy()[()]

    def var(self) -> Any:
        """Return the variances.

        Returns
        -------
        ndarray of shape (n_rows,)
            The variances.
        """
        return self._unit**2 * self._mixture.moments()[1].reshape(self.shape)[()]

    def std(self) -> Any:
        """Return the standard deviations.

        Returns
        -------
        ndarray of shape (n_rows,)
            The square roots of the variances.
        """
        return np.sqrt(self.var())

    def cdf(self, x: Any) -> Any:
        """Return the chance that each total is at most `x`.

        Parameters
        ----------
        x : array-like
            Amounts.

        Returns
        -------
        ndarray
            The chances, and NaN where `x` is NaN.
        """
        return self._at(partial(Mixture.tail, upper=False), x, below=0, beyond=1)

    def sf(self, x: Any) -> Any:
        """Return the chance that each total exceeds `x`, with its digits even if it is tiny.

        Parameters
        ----------
        x : array-like
            Amounts.

        Returns
        -------
        ndarray
            The chances, and NaN where `x` is NaN.
        """
        return self._at(partial(Mixture.tail, upper=True), x, below=1, beyond=0)

    def logpdf(self, x: Any) -> Any:
        """Return the log density at `x`, or the log mass if `x` is a count or a zero.

        Parameters
        ----------
        x : array-like
            Amounts.

        Returns
        -------
        ndarray
            The logarithms, which are minus infinity for what cannot occur.
        """
        return self._at(Mixture.log_density, x, below=-np.inf, beyond=-np.inf)

    def ppf(self, q: Any) -> Any:
        """Return the least amount, from 0 up, at which :meth:`cdf` reaches `q`.

        Parameters
        ----------
        q : array-like
            Levels, from 0 to 1.

        Returns
        -------
        ndarray
            The quantiles. At a level of 1 they are infinite, unless the mean is 0.

        Raises
        ------
        ValueError
            If a level is out of range.
        """
        levels = _chances(q, "q")
        known = np.full(self._shape_with(levels.shape, "q"), np.nan)
        if self._mean.size > 1 and levels.shape[-1:] in ((), (1,)):
            for row, level in zip(known.reshape(-1, self._mean.size), levels.flat, strict=True):
                row[:] = tabulated_quantiles(self._mixture, level)
        return self._unit * self._each(quantiles, levels, "q", known)

    def median(self) -> Any:
        """Return the medians.

        Returns
        -------
        ndarray of shape (n_rows,)
            The quantiles at one half.
        """
        return self.ppf(0.5)

    def interval(self, confidence: Any) -> tuple[Any, Any]:
        """Return the range that holds each total with at least this chance, with equal tails.

        Parameters
        ----------
        confidence : array-like
            From 0 to 1.

        Returns
        -------
        low, high : ndarray
            The ends, which belong to the range.

        Raises
        ------
        ValueError
            If the confidence is out of range.
        """
        chance = _chances(confidence, "confidence")
        return self.ppf((1 - chance) / 2), self.ppf((1 + chance) / 2)

    def rvs(self, size: Any = None, random_state: Any = None) -> Any:
        """Draw totals, each independently of the others.

        Parameters
        ----------
        size : int or tuple of int, optional
            The shape of the result, such as ``(1000, n_rows)``. By default each row has one draw.
        random_state : int, Generator or RandomState, optional
            The source of randomness.

        Returns
        -------
        ndarray
            The draws, as floats.

        Raises
        ------
        ValueError
            If `size` does not end in the number of rows.
        """
        shape = self.shape if size is None else tuple(np.atleast_1d(size).tolist())
        if self._mean.size != 1 and shape[-1:] != self.shape:
            raise ValueError(
                f"size is {size!r}, but must end in the number of rows, as (1000, "
                f"{self._mean.size}) does."
            )
        if isinstance(random_state, np.random.RandomState):
            random_state = random_state.randint(2**31, size=4)
        rng = np.random.default_rng(random_state)
        draws = self._each(lambda rows, _: rows.draw(rng), np.broadcast_to(0.0, shape), "size")
        return self._unit * draws

    def total(
        self, groups: Any = None, *, correlation: float = 0.0, level_error: float | None = None
    ) -> "Distribution":
        """Return the law of the sum of all rows, or of each group's.

        Rows are taken to be independent, apart from an error in the level of all their means. That
        is too narrow for rows that share an error of their own, as one item's weeks do. For those,
        pass the `correlation` that :meth:`correlation` finds in a backtest.

        Parameters
        ----------
        groups : array-like of shape (n_rows,), optional
            The label of each row's group.
        correlation : float, default=0
            That between any two rows of a group, from 0 to 1.
        level_error : float, optional
            Replaces the attribute. With 0, and no correlation, rows are independent.

        Returns
        -------
        Distribution
            One law for each group, in the sorted order of their labels, which its ``groups`` lists.
            Without groups it is a single law, whose methods return numbers.

        Raises
        ------
        ValueError
            If a row has no label, or a number is out of range.
        """
        correlation = _checked_number(correlation, "correlation", 1)
        error = self.level_error if level_error is None else level_error
        error = _checked_number(error, "level_error", 10)
        codes, labels = self._coded(groups)
        shape = () if labels is None else labels.shape
        n_groups, mean = math.prod(shape), self._mean.reshape(-1)
        covariance = error**2 * _pairs(mean, codes, n_groups)
        if correlation:
            covariance += correlation * _pairs(np.reshape(self.std(), -1), codes, n_groups)
        mixture = summed(self._mixture, codes, n_groups, np.maximum(covariance, 0) / self._unit**2)
        sums = np.asarray(np.bincount(codes, mean, n_groups), np.float64)
        return Distribution(mixture, sums.reshape(shape), error, self._unit, labels)

    def correlation(self, y: Any, groups: Any) -> float:
        """Measure how alike the errors of a group's rows are, for use in :meth:`total`.

        Parameters
        ----------
        y : array-like of shape (n_rows,)
            The observed totals, which the model must not have been trained on.
        groups : array-like of shape (n_rows,)
            The label of each row's group.

        Returns
        -------
        float
            The mean product of two rows' standardised errors, over their mean square. It is kept
            from 0 to 1, and is 0 if no group has two rows.

        Raises
        ------
        ValueError
            If a total is negative or not finite, or a row has no label.
        """
        codes, std = self._coded(groups)[0], np.reshape(self.std(), -1)
        error = as_amounts(y, "The total y", len(codes)) - self._mean.reshape(-1)
        rows = std > 0
        error, codes = error[rows] / std[rows], codes[rows]
        products, pairs = (_pairs(each, codes, 0).sum() for each in (error, np.ones(len(error))))
        return float(np.clip(products / pairs / np.mean(error**2), 0, 1)) if products else 0.0

    def _coded(self, groups: Any) -> tuple[NDArray[np.intp], pd.Index | None]:
        if groups is None:
            return np.zeros(self._mean.size, np.intp), None
        if np.ndim(groups) != 1 or len(groups) != self._mean.size:
            raise ValueError(
                f"groups has the shape {np.shape(groups)}, but needs one label for each of "
                f"{self._mean.size} rows."
            )
        codes, labels = pd.factorize(as_series(read_series(groups)))
        if (codes < 0).any():
            raise ValueError(f"groups is missing {BadRows(codes < 0)}.")
        # Categories are sorted by their labels too, whatever order their type gives them.
        order, labels = pd.factorize(pd.Index(np.asarray(labels)), sort=True)
        return order[codes], labels


def _pairs(values: Array, codes: NDArray[np.intp], n_groups: int) -> Array:
    """Return each group's sum of products over its ordered pairs of different rows."""
    sums, squares = (np.bincount(codes, each, n_groups) for each in (values, values**2))
    return np.asarray(sums**2 - squares, np.float64)
