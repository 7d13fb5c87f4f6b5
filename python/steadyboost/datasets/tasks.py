"""Prediction tasks: their rows, and how to split and score them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import mean_tweedie_deviance

#: The variance power that each family of counts and costs is modelled with.
POWERS = {"poisson": 1.0, "tweedie": 1.5, "gamma": 2.0}
_FAMILIES = (*POWERS, "charbonnier", "logistic")


@dataclass(frozen=True)
class Task:
    """Totals to predict.

    Parameters
    ----------
    name : str
        What the totals are, and of which data.
    family : {"poisson", "tweedie", "gamma", "charbonnier", "logistic"}
        The loss that suits them.
    features : DataFrame
        The inputs.
    total, exposure : ndarray
        The amount observed in each row, and over how much exposure.
    weight : ndarray
        The weight of each row's rate: its exposure, times any weight of its own.
    group : ndarray
        Rows that share a value belong on the same side of a split.
    time : ndarray or None
        If given, test rows come after training rows.
    """

    name: str
    family: str
    features: pd.DataFrame
    total: NDArray[np.float64]
    exposure: NDArray[np.float64]
    weight: NDArray[np.float64]
    group: NDArray[np.intp]
    time: NDArray[np.float64] | None

    @classmethod
    def from_frame(
        cls,
        name: str,
        family: str,
        frame: pd.DataFrame,
        target: str,
        features: list[str],
        *,
        categorical: list[str] | None = None,
        exposure: str | None = None,
        weight: str | None = None,
        group_column: str | None = None,
        time_column: str | None = None,
    ) -> Self:
        """Take the named columns. Text is categorical, and rows with no weight are dropped.

        Parameters
        ----------
        name : str
            What the totals are, and of which data.
        family : {"poisson", "tweedie", "gamma", "charbonnier", "logistic"}
            The loss that suits them.
        frame : DataFrame
            Holds all the columns.
        target : str
            The column of totals.
        features : list of str
            The columns to predict from.
        categorical : list of str, optional
            Features that are categorical although they are not text.
        exposure, weight : str, optional
            The columns of exposures and of further weights. Without one, every row has 1.
        group_column : str, optional
            Rows that share its value stay on the same side of a split.
        time_column : str, optional
            Test rows come after training rows by this column.

        Returns
        -------
        Task
            The rows that have any weight.

        Raises
        ------
        ValueError
            If the family is unknown, an amount is negative or not finite, a row has a total but no
            exposure, or no row has any weight.
        """
        if family not in _FAMILIES:
            raise ValueError(f"the family is {family!r}, but must be one of {_FAMILIES}")

        def numbers(column: str | None) -> NDArray[np.float64]:
            values = frame[column].to_numpy(float) if column else np.ones(len(frame))
            signed = family == "charbonnier" and column == target
            if len(bad := np.flatnonzero(~np.isfinite(values) | ((values < 0) & (not signed)))):
                raise ValueError(f"`{column}` is {values[bad[0]]} at row {bad[0]}")
            return values

        total, exposures = numbers(target), numbers(exposure)
        if len(bad := np.flatnonzero((exposures == 0) & (total != 0))):
            raise ValueError(f"`{exposure}` is 0 at row {bad[0]}, but `{target}` is not")
        inputs = frame[features]
        text = inputs.select_dtypes(exclude=["number", "bool"]).columns
        inputs = inputs.astype(dict.fromkeys([*text, *(categorical or [])], "category"))
        keys = frame[group_column] if group_column else np.arange(len(frame))
        group = pd.factorize(keys, use_na_sentinel=False)[0]
        time = frame[time_column].rank().to_numpy() if time_column else None
        weights = exposures * numbers(weight)
        if not weights.any():
            raise ValueError("it has no rows with any weight")
        return cls(name, family, inputs, total, exposures, weights, group, time).take(weights > 0)

    @property
    def power(self) -> float:
        """The variance power, for counts and costs."""
        return POWERS[self.family]

    @property
    def objective(self) -> str:
        """XGBoost's objective, for counts and costs."""
        return "count:poisson" if self.family == "poisson" else f"reg:{self.family}"

    @property
    def rate(self) -> NDArray[np.float64]:
        """The total for each unit of exposure."""
        return self.total / self.exposure

    @property
    def mean_rate(self) -> float:
        """The prediction of a constant model."""
        return float(np.average(self.rate, weights=self.weight))

    def deviance(self, rate: NDArray[Any] | float) -> float:
        """Return the weighted mean deviance of predicted rates. One of 0 is read as 1e-300.

        Parameters
        ----------
        rate : ndarray or float
            The predicted rate of each row, or one for all.

        Returns
        -------
        float
            The deviance at the family's power. It is infinite if any rate is not finite.
        """
        rates = np.broadcast_to(np.maximum(rate, 1e-300, dtype=float), self.total.shape)
        if not np.isfinite(rates).all():
            return np.inf
        return float(
            mean_tweedie_deviance(self.rate, rates, sample_weight=self.weight, power=self.power)
        )

    def take(self, rows: NDArray[Any]) -> Self:
        """Return the rows that a mask or an array of positions selects.

        Parameters
        ----------
        rows : ndarray
            The mask or the positions.

        Returns
        -------
        Task
            The same task on those rows.
        """
        arrays = {name: value[rows] for name, value in vars(self).items() if np.ndim(value) == 1}
        return replace(self, features=self.features.iloc[rows], **arrays)

    def sample(self, rows: int) -> Self:
        """Return at most so many rows, the same ones each time.

        Parameters
        ----------
        rows : int
            The most rows to keep.

        Returns
        -------
        Task
            The same task on random rows, in their original order.
        """
        return self.take(np.sort(np.random.default_rng(0).permutation(len(self.total))[:rows]))

    def split(self, number: int) -> tuple[Self, Self]:
        """Return training and test rows.

        A random quarter of the groups is for testing. With a time column it is instead a fifth of
        the rows, which each `number` from 0 to 6 moves back by a tenth.

        Parameters
        ----------
        number : int
            Which split to make. Each number always gives the same one.

        Returns
        -------
        train : Task
            The rows to train on.
        test : Task
            The rows to test on.
        """
        if self.time is None:
            test = np.random.default_rng(number).random(self.group.max() + 1)[self.group] < 0.25
            return self.take(~test), self.take(test)
        start, end = np.quantile(self.time, [0.8 - number / 10, 1 - number / 10])
        return self.take(self.time <= start), self.take((self.time > start) & (self.time <= end))
