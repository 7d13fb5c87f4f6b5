"""A scikit-learn regressor for totals that accrue over an exposure."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import xgboost
from sklearn.metrics import d2_tweedie_score
from sklearn.utils import Tags, column_or_1d
from xgboost.sklearn import XGBRegressor

from ..columns import Array, Columns, Features, Table, as_dense_codes, read_table
from .boosters import open_model, resume, without_names
from .parameters import (
    DEFAULT_POWER,
    OWN_PARAMS,
    SET_BY_POWER,
    checked_power,
    params_to_fit,
    power_to_fit,
    refuses_new,
)
from .predictor import Predictor
from .progress import progress_callbacks
from .samples import (
    Sample,
    as_sample,
    evaluation_samples,
    has_whole_totals,
    read_rates,
    training_sample,
)
from .state import KEPT_PARAMS, State, kept_params
from .training import FOLDS, Trainer, booster_params


class XGBTweedieRegressor(XGBRegressor):
    """Boosted trees for counts and costs, with a log link and variance ``φ μ**power``.

    It fits the rate ``y / exposure`` with the exposure as weight, then scales the model so that
    its total on the training data is the observed one.

    Parameters
    ----------
    power : float or "auto", default=1.5
        From 1 (Poisson) to 2 (Gamma). ``"auto"`` maximises the likelihood of cross-validated
        predictions, which takes three more fits on two thirds of the rows.
    exposure : str, int or None, default=None
        The column of ``X`` that holds each row's exposure: a name, or a position for arrays. It is
        not a feature. With None, every row has an exposure of 1.
    handle_unknown : {"average", "error"}, default="average"
        What a label gets that training never had: about the average rate of rows like it, or an
        error. One that differs from a known label only by case, padding or leading zeros is known.
    **xgboost_params
        Those of :class:`xgboost.XGBRegressor`, apart from the objective and its power. Any that
        list features by position do not count the exposure. They include ``credibility``, which
        scales the regularisation that is estimated from the data, ``step_control``, which chooses
        how a round that is too long is shortened, and ``curvature``.

    Attributes
    ----------
    power_ : float
        The power that was fitted or given.
    dispersion_ : float
        φ: a total's variance is ``φ * exposure * rate**power_``. It is estimated out of sample
        under ``power="auto"``, and otherwise on the training data.
    n_features_in_ : int
        The number of columns in training, with the exposure.
    feature_names_in_ : ndarray of str
        Their names. It is defined only after fitting on a frame.
    feature_importances_ : ndarray of shape (n_features_in_,)
        The importance of each column. The exposure's is 0.

    Examples
    --------
    >>> model = XGBTweedieRegressor(power="auto", exposure="years").fit(policies, costs)
    >>> premiums = model.predict_rate(quotes)
    """

    def __init__(
        self,
        power: float | str = DEFAULT_POWER,
        exposure: str | int | None = None,
        *,
        handle_unknown: str = "average",
        **xgboost_params: Any,
    ) -> None:
        super().__init__(**{"objective": None} | xgboost_params)
        self.power = power
        self.exposure = exposure
        self.handle_unknown = handle_unknown

    def __sklearn_tags__(self) -> Tags:
        """Declare that totals are not negative, and that input is checked."""
        tags = super().__sklearn_tags__()
        tags.no_validation = tags.input_tags.string = tags.target_tags.multi_output = False
        tags.target_tags.positive_only = tags.target_tags.single_output = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """Return what to pickle. The booster holds the fitted state, in the format of its files."""
        state = {name: value for name, value in self.__dict__.items() if name != "_state"}
        if self.power is DEFAULT_POWER:  # It would come back as if the user had named it.
            del state["power"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Open a pickle of this format or an earlier one."""
        self.__dict__.update({"power": DEFAULT_POWER, "handle_unknown": "average"} | state)
        if self.__sklearn_is_fitted__():
            saved = State.read(self.get_booster())
            # The first format has its columns here too, and its constraints only here.
            if self.__dict__.pop("_columns", None):
                saved = replace(saved, params=saved.params | kept_params(state))
            self._adopt(self.get_booster(), saved)

    def __copy__(self) -> Self:
        """Share the fitted state without reading it again. XGBoost's `get_params` makes copies."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def get_xgb_params(self) -> dict[str, Any]:
        """Return the parameters that a fitted booster takes. Its intercept is not one of them.

        Returns
        -------
        dict
            XGBoost's own parameters, without the objective and its power.
        """
        own = {"base_score", *OWN_PARAMS, *SET_BY_POWER}
        params = {k: v for k, v in super().get_xgb_params().items() if k not in own}
        return booster_params(params, self._columns) if self.__sklearn_is_fitted__() else params

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        eval_set: Sequence[tuple[Any, Any]] | None = None,
        sample_weight_eval_set: Sequence[Any] | None = None,
        verbose: bool | int = False,
        progress: bool = False,
        xgb_model: Any = None,
    ) -> Self:
        """Fit the model. If that fails, an earlier fit is left as it was.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure. A frame may be of pandas, Polars or Arrow. Text is
            categorical.
        y : array-like
            The total of each row.
        sample_weight : array-like, optional
            Multiplies the exposure as the weight of a row's rate.
        eval_set : list of (X, y), optional
            Scored in each round, as weighted rates. Early stopping drops the trees after the best.
        sample_weight_eval_set : list of array-like, optional
            One for each of ``eval_set``.
        verbose : bool or int, default=False
            Print the scores, every so many rounds.
        progress : bool, default=False
            Show a progress bar.
        xgb_model : XGBTweedieRegressor, Booster or path, optional
            An earlier fit to add trees to. It keeps its columns, and unless this estimator names
            others, its power and constraints. It learns any labels that it has not had.

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        ValueError
            If a parameter is out of range, or the data cannot give a meaningful fit. The message
            names the parameter, or the column and its first bad row.
        TypeError
            If a column is of a type that cannot be a feature, or mixes text and numbers.
        """
        start, earlier = (None, None) if xgb_model is None else open_model(xgb_model)
        power, params = power_to_fit(self.power, earlier), params_to_fit(self.get_params(), earlier)
        refuse_new = refuses_new(self.handle_unknown)
        columns, train = self._read_training(X, y, sample_weight, power, earlier)
        evals = evaluation_samples(
            columns, eval_set or [], sample_weight_eval_set, power, refuse_new=refuse_new
        )
        if start is not None and earlier is not None:
            resume(start, earlier.columns, columns)
            params["feature_types"] = None if columns.as_frame else start.feature_types
        whole = power is None and has_whole_totals(y, train)

        n_fits = 1 if power else 1 + FOLDS
        with progress_callbacks(n_fits, self.get_num_boosting_rounds(), show=progress) as ticks:
            booster, power, dispersion, scores = Trainer(columns, params, evals, ticks).train(
                train, power, whole_totals=whole, verbose=verbose, start=start
            )
        state = State(power, dispersion, columns, kept_params(params), self.handle_unknown)
        self._adopt(booster, state)
        self.evals_result_ = scores
        return self

    def _read_training(
        self, X: Any, y: Any, weight: Any, power: float | None, earlier: State | None
    ) -> tuple[Columns, Sample]:
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        if np.asarray(y).ndim == 2:
            column_or_1d(y, warn=True)
        table = read_table(X)
        columns = self._marking(earlier.columns if earlier else Columns.of(table, self.exposure))
        if self.exposure is not None and columns.position_of(self.exposure) != columns.exposure:
            raise ValueError(
                f"exposure is {self.exposure!r}, but xgb_model has {columns.exposure_name!r}."
            )
        types, is_first = self.feature_types, earlier is None
        return training_sample(
            columns, table, y, weight, power, feature_types=types, is_first_fit=is_first
        )

    def _marking(self, columns: Columns) -> Columns:
        """Let the parameter `missing`, if it is set, replace the marker of an earlier fit."""
        if math.isnan(self.missing) or self.missing == columns.missing:
            return columns
        return replace(columns, missing=float(self.missing))

    def _adopt(self, booster: xgboost.Booster, state: State) -> None:
        state.write(booster)
        # XGBoost's estimators keep their booster here, and have no public way to be given one.
        self._Booster, self._state = booster, state
        self.power_, self.dispersion_ = state.power, state.dispersion

    def save_model(self, fname: Any) -> None:
        """Save the model with its power, columns and constraints, in a file that stock reads too.

        Parameters
        ----------
        fname : path
            Its extension, ``.json`` or ``.ubj``, chooses the format.
        """
        state = replace(self._fitted, columns=self._columns, handle_unknown=self.handle_unknown)
        state.write(self.get_booster())
        super().save_model(fname)

    def load_model(self, fname: Any) -> None:
        """Load what :meth:`save_model` or the booster saved.

        This sets `power`, `exposure`, `missing` and `booster`. It also sets `handle_unknown` and
        the constraints, unless you have.

        Parameters
        ----------
        fname : path or bytearray
            The model. If it cannot be loaded, this estimator is left as it was.

        Raises
        ------
        ValueError
            If the file is damaged, was not saved by this class, or is in a later format.
        """
        booster, state = open_model(fname)
        booster.set_param({"n_jobs": self.n_jobs, "device": self.device})
        replaced = self._state.params if self.__sklearn_is_fitted__() else {}
        own = kept_params(self.__dict__)
        for name in KEPT_PARAMS:
            if name == "booster" or own.get(name) in (None, replaced.get(name)):
                setattr(self, name, state.params.get(name))
        if self.handle_unknown == "average":
            self.handle_unknown = state.handle_unknown
        columns = state.columns
        self.exposure = columns.exposure_name if columns.by_name else columns.exposure
        self.power, self.missing, self.evals_result_ = state.power, columns.missing, None
        self._adopt(booster, state)

    @property
    def _fitted(self) -> State:
        self.get_booster()  # Raises if there is none yet.
        return self._state

    @property
    def _columns(self) -> Columns:
        return self._marking(self._fitted.columns)

    @property
    def _predictor(self) -> Predictor:
        state = self._fitted
        is_linear = state.params.get("booster") == "gblinear"
        return Predictor(self.get_booster(), state.columns, is_linear, self.n_jobs)

    def _read(self, X: Any) -> tuple[Table, Features]:
        columns, table = self._columns, read_table(X)
        return table, columns.features_in(table, refuse_new=refuses_new(self.handle_unknown))

    def predict(
        self,
        X: Any,
        *,
        iteration_range: tuple[int, int] | None = None,
        validate_features: bool = True,
    ) -> Array:
        """Return the expected total of each row: its rate times its exposure.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure.
        iteration_range : tuple of int, optional
            Use only these rounds. The balance and the rate of new labels hold for all together.
        validate_features : bool, default=True
            Has no effect, as the columns are always matched. MLflow passes it to any XGBoost model.

        Returns
        -------
        ndarray of shape (n_rows,)
            The expected totals.

        Raises
        ------
        ValueError
            If ``X`` lacks a column or has a bad value, such as a new label under
            ``handle_unknown="error"``.
        TypeError
            If a column has another type than in training.
        """
        columns, table = self._columns, read_table(X)
        exposure = columns.exposure_in(table)
        features = columns.features_in(table, refuse_new=refuses_new(self.handle_unknown))
        return self._predictor.rates(features, iteration_range) * exposure

    def predict_rate(self, X: Any, *, iteration_range: tuple[int, int] | None = None) -> Array:
        """Return the expected total of each row for one unit of exposure.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features, with or without the exposure.
        iteration_range : tuple of int, optional
            As for :meth:`predict`.

        Returns
        -------
        ndarray of shape (n_rows,)
            The expected rates, which are positive.

        Raises
        ------
        ValueError
            If ``X`` lacks a column or has a bad value, such as a new label under
            ``handle_unknown="error"``.
        TypeError
            If a column has another type than in training.
        """
        return self._predictor.rates(self._read(X)[1], iteration_range)

    def predict_factors(self, X: Any) -> pd.DataFrame:
        """Return factors that multiply, along each row, to its prediction.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features. With the exposure the product is :meth:`predict`, and without it
            :meth:`predict_rate`.

        Returns
        -------
        DataFrame
            Its columns are ``(base rate)``, the exponential of each feature's SHAP value, and any
            exposure.
        """
        columns, (table, features) = self._columns, self._read(X)
        logs = self._predictor.ask(features, pred_contribs=True)
        factors = pd.DataFrame(
            np.exp(np.roll(logs, 1, axis=1), dtype=np.float64),
            index=table.index,
            columns=["(base rate)", *columns.features],
        )
        if columns.has_exposure(table):
            factors[columns.exposure_name] = columns.exposure_in(table)
        return factors

    def features_of(self, X: Any, *, as_codes: bool = False) -> Any:
        """Return what the booster takes, for SHAP, converters and stock XGBoost.

        From it, :meth:`get_booster` alone predicts what :meth:`predict_rate` does.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features, with or without the exposure.
        as_codes : bool, default=False
            Return a dense float32 array, with each label as its code and NaN for blanks. That is
            what :meth:`booster_for_codes` takes, as do ONNX and treelite.

        Returns
        -------
        DataFrame, ndarray or sparse matrix
            The features in the order of training, without the exposure, and with labels matched.
            It is a pandas frame, unless training had a plain matrix of numbers.
        """
        table, features = self._read(X)
        if as_codes:
            return as_dense_codes(features)
        return self._columns.for_booster(features, table.index).copy()

    def booster_for_codes(self) -> xgboost.Booster:
        """Return a copy of the booster for converters, such as those to ONNX and treelite.

        They cannot read the names of features or of categories, so it has none.

        Returns
        -------
        Booster
            From ``features_of(X, as_codes=True)``, it predicts what :meth:`predict_rate` does.
        """
        return without_names(self.get_booster())

    def apply(self, X: Any, iteration_range: Any = None) -> Any:
        """Return the leaf that each row reaches in each tree.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features, with or without the exposure.
        iteration_range : tuple of int, optional
            Use only these rounds.

        Returns
        -------
        ndarray of shape (n_rows, n_trees)
            The number of each leaf within its tree.
        """
        rounds = iteration_range or (0, 0)
        return self._predictor.ask(self._read(X)[1], pred_leaf=True, iteration_range=rounds)

    def exposure_of(self, X: Any) -> Array:
        """Return the exposure of each row.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure.

        Returns
        -------
        ndarray of shape (n_rows,)
            Ones, if the model has no exposure.
        """
        return self._columns.exposure_in(read_table(X))

    def score(
        self, X: Any, y: Any, sample_weight: Any = None, *, power: float | None = None
    ) -> float:
        """Return D², the share of the deviance of rates explained, weighted by exposure.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the exposure.
        y : array-like
            The total of each row.
        sample_weight : array-like, optional
            Multiplies the exposure as the weight of a row's rate.
        power : float, optional
            That of the deviance, in place of the model's own. Scores at different powers cannot
            be compared, so search over the power with :func:`d2_scorer`.

        Returns
        -------
        float
            At most 1, and 0 for the best constant rate. NaN if every total is 0.
        """
        columns, table = self._columns, read_table(X)
        power = self.power_ if power is None else checked_power(power)
        rates = read_rates(columns, table, y, sample_weight, power)
        features, rate, weight = as_sample(
            columns, table, rates, refuse_new=refuses_new(self.handle_unknown)
        )
        if not rate.any():
            return np.nan  # No constant rate is positive, so there is nothing to compare with.
        mean = self._predictor.rates(features)
        return float(d2_tweedie_score(rate, mean, sample_weight=weight, power=power))

    @property
    def n_features_in_(self) -> int:
        """The number of columns in training, with the exposure."""
        return len(self._columns.names)

    @property
    def feature_names_in_(self) -> Any:
        """The names of the columns in training, with the exposure."""
        if not self._columns.by_name:
            raise AttributeError("`feature_names_in_` is defined only after fitting on a frame.")
        return np.array(self._columns.names, dtype=object)

    @property
    def feature_importances_(self) -> Any:
        """One for each column in training. The exposure's is 0."""
        importances = super().feature_importances_[: len(self._columns.features)]
        position = self._columns.exposure
        return importances if position is None else np.insert(importances, position, 0)
