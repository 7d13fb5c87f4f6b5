"""A regressor that tunes itself by cross-validation, and predicts whole distributions."""

import math
import numbers
import time
from typing import Any, ClassVar, Self

import numpy as np

from ..columns import Array, Columns, Table, as_amounts, read_table, take_rows, total_name
from ..distributions import HeldOut, checked_law, fit_spread
from .base import TweedieModel
from .folds import group_codes, read_folds
from .parameters import DEFAULT_POWER, params_to_fit, power_to_fit, refuses_new
from .samples import Sample, has_whole_totals
from .state import State
from .summary import summarise
from .training import Trainer
from .tuning import OutOfFold, tune


class XGBTweedieRegressorCV(TweedieModel):
    """Boosted trees for counts and costs, whose settings are chosen by cross-validation.

    It chooses the rounds, the learning rate, the depth, the regularisation and the sampling, and
    then fits one ordinary booster on all rows. In all else it is :class:`XGBTweedieRegressor`.

    Parameters
    ----------
    power : float or "auto", default=1.5
        From 1 (Poisson) to 2 (Gamma). ``"auto"`` maximises the likelihood on the same folds.
    exposure : str, int or None, default=None
        The column of ``X`` that holds each row's exposure: a name, or a position for arrays.
    cv : int, splitter or iterable of splits, default=5
        A number of shuffled folds, which keep any ``groups`` whole; or any splitter of
        scikit-learn; or pairs of training and test positions.
    time_limit : float or None, default=None
        The seconds that ``fit`` may take. The search ends in time to fit its best model so far.
    distribution : str, default="auto"
        The law of :meth:`predict_distribution`. By default it is chosen from the data.
    baseline : str, int or None, default=None
        The column of ``X`` that holds a known rate for each row, which the trees multiply.
    interactions : int, list of pairs or None, default=None
        With 0, only main effects are fitted. A number adds up to so many pairs of features, and a
        list names the pairs. Such a model can become a :class:`Tariff`. None sets no restriction.
    handle_unknown : {"average", "error"}, default="average"
        What a label gets that training never had.
    **xgboost_params
        As for :class:`XGBTweedieRegressor`. Any that you set stays fixed. ``random_state`` seeds
        the folds and the sampling, and ``callbacks`` run only in the fits on all rows.

    Attributes
    ----------
    best_params_ : dict
        The best setting, as :class:`XGBTweedieRegressor` takes it beside your own parameters.
    settings_ : list of dict
        The settings whose fits the model averages: ``best_params_``, and a second one if that
        lowered the held-out deviance.
    best_score_ : float
        The held-out D² of the chosen setting.
    best_index_ : int
        Its position in ``cv_results_``.
    cv_results_ : dict
        For each setting that was tried: its ``params``, its best ``rounds``, whether it was
        ``dropped`` early, ``mean_test_deviance``, ``mean_test_score`` and ``rank_test_score``.
    oof_prediction_ : ndarray of shape (n_rows,)
        Each training row's total, as predicted by folds that had not seen it. It is NaN for a row
        that has no weight or was never held out. A pickle keeps it, but a model file does not.
    power_ : float
        The power that was fitted or given.
    dispersion_ : float
        φ, estimated out of fold: a total's variance is ``φ * exposure * rate**power_``.
    distribution_ : str
        The law that was fitted or given.

    Examples
    --------
    >>> model = XGBTweedieRegressorCV(power="auto", exposure="years").fit(policies, costs)
    >>> print(model.summary())
    >>> low, high = model.predict_distribution(book).total().interval(0.95)
    """

    # As scikit-learn's splitters by group do, it asks for the groups without being told to.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self,
        power: float | str = DEFAULT_POWER,
        exposure: str | int | None = None,
        cv: Any = 5,
        time_limit: float | None = None,
        *,
        distribution: str = "auto",
        baseline: str | int | None = None,
        interactions: Any = None,
        handle_unknown: str = "average",
        **xgboost_params: Any,
    ) -> None:
        shared = {"baseline": baseline, "interactions": interactions}
        super().__init__(power, exposure, handle_unknown=handle_unknown, **shared | xgboost_params)
        self.cv = cv
        self.time_limit = time_limit
        self.distribution = distribution

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        *,
        progress: bool = False,
    ) -> Self:
        """Tune and fit the model. An error or an interrupt leaves an earlier fit as it was.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features, with any exposure and baseline.
        y : array-like
            The total of each row.
        sample_weight : array-like, optional
            Multiplies the exposure as the weight of a row's rate.
        groups : array-like, optional
            Rows with the same label stay in one fold. They are also passed to a splitter.
        progress : bool, default=False
            Show a progress bar.

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        ValueError
            If a parameter is out of range, or the data cannot give a meaningful fit or folds. The
            message names the parameter, or the column and its first bad row.
        TypeError
            If a column is of a type that cannot be a feature, or mixes text and numbers.
        """
        deadline = time.perf_counter() + _seconds(self.time_limit)
        power, params = power_to_fit(self.power, None), params_to_fit(self.get_params(), None)
        _check_tunable(params)
        refuses_new(self.handle_unknown)
        table = read_table(X)
        columns, sample = self._read_training(table, y, sample_weight, power, None)
        total = as_amounts(y, total_name(y))
        checked_law(self.distribution, total[sample.rows])
        codes = group_codes(groups, len(total))
        seed = int(params["random_state"] or 0)
        folds = read_folds(self.cv, X, total, groups, sample, codes=codes, seed=seed)

        trainer = Trainer.of(columns, sample, params, power, self.interactions)
        whole = power is None and has_whole_totals(y, sample)
        booster, power, dispersion, out_of_fold, record = tune(
            trainer, power, folds, whole_totals=whole, deadline=deadline, progress=progress
        )
        rows, held_out = _held_out(columns, table, sample, total, codes, out_of_fold)
        spread = fit_spread(held_out, law=self.distribution, power=power, n_jobs=self.n_jobs)
        predictions = np.full(len(total), np.nan)
        predictions[rows] = held_out.mean
        kept = trainer.kept, self.handle_unknown, record, spread
        self._adopt(booster, State(power, dispersion, columns, *kept), oof_prediction_=predictions)
        return self

    def load_model(self, fname: Any) -> None:
        """Load what :meth:`save_model` or the booster saved, with its search and distribution.

        Parameters
        ----------
        fname : path or bytearray
            The model. If it cannot be loaded, this estimator is left as it was.

        Raises
        ------
        ValueError
            If the file is damaged, was not saved by our estimators, or is in a later format.
        """
        super().load_model(fname)
        self.__dict__.pop("oof_prediction_", None)

    def predict_distribution(self, X: Any) -> Any:
        """Return the distribution of each row's total, whose mean is :meth:`predict`.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features, with any exposure and baseline.

        Returns
        -------
        distribution
            Like a frozen distribution of SciPy, it has ``mean``, ``var``, ``std``, ``cdf``,
            ``ppf``, ``interval``, ``logpdf`` and ``rvs``. Its ``total(groups=None)`` gives the
            distributions of sums.

        Raises
        ------
        ValueError
            If ``X`` lacks a column or has a bad value.
        """
        spread, (table, features) = self._tuned("spread"), self._read(X)
        exposure = self.columns_.exposure_in(table)
        mean = self._rates(table, features, None) * exposure
        return spread.distribution(mean, exposure, features)

    def summary(self) -> str:
        """Say what was chosen, how well it did, and how large the model is.

        Returns
        -------
        str
            A few lines, to print.
        """
        return summarise(self._tuned("search"), self.power_, self.get_booster())

    def _tuned(self, part: str) -> Any:
        if (value := getattr(self._fitted, part)) is None:
            raise AttributeError(
                "This model was loaded from an XGBTweedieRegressor, so it has neither a search nor "
                "a distribution. Call `fit` to get them."
            )
        return value

    @property
    def best_params_(self) -> dict[str, Any]:
        """The parameters of the best setting."""
        return self.settings_[0]

    @property
    def settings_(self) -> list[dict[str, Any]]:
        """The parameters of each fit that the model averages."""
        return list(map(dict, self._tuned("search")["settings"]))

    @property
    def best_index_(self) -> int:
        """The position of the chosen setting in `cv_results_`."""
        return int(self._tuned("search")["best_index"])

    @property
    def best_score_(self) -> float:
        """The held-out D² of the chosen setting."""
        return float(self.cv_results_["mean_test_score"][self.best_index_])

    @property
    def cv_results_(self) -> dict[str, Any]:
        """A column for each fact about the settings that were tried, as a data frame takes."""
        results = self._tuned("search")["results"]
        arrays = {name: np.array(values) for name, values in results.items()}
        return arrays | {"params": list(map(dict, results["params"]))}

    @property
    def distribution_(self) -> str:
        """The name of the law that was fitted."""
        return str(self._tuned("spread").name)


def _seconds(time_limit: Any) -> float:
    if time_limit is None:
        return math.inf
    if not isinstance(time_limit, numbers.Real) or not float(time_limit) > 0:
        raise ValueError(f"time_limit is {time_limit!r}, but must be a positive number of seconds.")
    return float(time_limit)


def _check_tunable(params: dict[str, Any]) -> None:
    """Refuse the parameters that a search would have to ignore."""
    for name in ("early_stopping_rounds", "eval_metric"):
        if params[name] is not None:
            raise ValueError(
                f"`{name}` cannot be set here, as the rounds are chosen by the deviance of the "
                "folds. Set `n_estimators` to fix them, or use XGBTweedieRegressor."
            )
    if params["booster"] == "gblinear":
        raise ValueError("booster='gblinear' has no trees to tune. Use XGBTweedieRegressor.")
    for name in ("n_estimators", "learning_rate", "eta"):
        if (value := params.get(name)) is not None and not value > 0:
            raise ValueError(f"{name} is {value}, but must be above 0.")


def _held_out(
    columns: Columns, table: Table, sample: Sample, total: Array, groups: Any, found: OutOfFold
) -> tuple[Any, HeldOut]:
    """Return the positions in the user's table of the rows that were held out, and those rows."""
    rows = np.arange(len(total))[sample.rows][found.rows]
    exposure = columns.exposure_in(table)[rows]
    return rows, HeldOut(
        total=total[rows],
        mean=found.rate * exposure,
        exposure=exposure,
        weight=sample.weight[found.rows] / exposure,
        fold=found.fold,
        group=None if groups is None else groups[rows],
        features=take_rows(sample.features, found.rows),
        feature_types=["c" if name in columns.factors else "q" for name in columns.features],
    )
