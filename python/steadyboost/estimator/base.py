"""What the regressors share: a booster of rates, and the columns that it was trained on."""

import math
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import xgboost
from sklearn.metrics import d2_tweedie_score
from sklearn.utils import Tags, column_or_1d
from xgboost.sklearn import XGBRegressor

from ..columns import Array, Columns, Features, Table, as_dense_codes, read_table
from .boosters import open_model, without_names
from .parameters import (
    DEFAULT_POWER,
    OWN_PARAMS,
    SET_BY_POWER,
    checked_power,
    refuses_new,
)
from .predictor import Predictor
from .samples import Sample, read_sample, training_sample
from .state import KEPT_PARAMS, State, kept_params
from .training import booster_params


class TweedieModel(XGBRegressor):
    """Everything of the two regressors but `fit`: their input, predictions and saved state."""

    _state: State
    power_: float
    dispersion_: float

    def __init__(
        self,
        power: float | str = DEFAULT_POWER,
        exposure: str | int | None = None,
        *,
        baseline: str | int | None = None,
        interactions: Any = None,
        handle_unknown: str = "average",
        **xgboost_params: Any,
    ) -> None:
        super().__init__(**{"objective": None} | xgboost_params)
        self.power = power
        self.exposure = exposure
        self.baseline = baseline
        self.interactions = interactions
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
        defaults = {"power": DEFAULT_POWER, "handle_unknown": "average"}
        self.__dict__.update(defaults | {"baseline": None, "interactions": None} | state)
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
        return booster_params(params, self.columns_) if self.__sklearn_is_fitted__() else params

    def _read_training(
        self, table: Table, y: Any, weight: Any, power: float | None, earlier: State | None
    ) -> tuple[Columns, Sample]:
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        if np.asarray(y).ndim == 2:
            column_or_1d(y, warn=True)
        columns = self._marking(
            earlier.columns if earlier else Columns.of(table, self.exposure, self.baseline)
        )
        for role, given, name in (
            ("exposure", self.exposure, columns.exposure_name),
            ("baseline", self.baseline, columns.baseline_name),
        ):
            if (position := columns.position_of(given, role)) is not None and (
                columns.names[position] != name
            ):
                raise ValueError(f"{role} is {given!r}, but xgb_model has {name!r}.")
        types, is_first = self.feature_types, earlier is None
        return training_sample(
            columns, table, y, weight, power, feature_types=types, is_first_fit=is_first
        )

    def _marking(self, columns: Columns) -> Columns:
        """Let the parameter `missing`, if it is set, replace the marker of an earlier fit."""
        if math.isnan(self.missing) or self.missing == columns.missing:
            return columns
        return replace(columns, missing=float(self.missing))

    def _adopt(self, booster: xgboost.Booster, state: State, **attributes: Any) -> None:
        """Take over a booster, and set the other fitted attributes with it."""
        state.write(booster)
        # XGBoost's estimators keep their booster here, and have no public way to be given one.
        self._Booster, self._state = booster, state
        self.__dict__.update(attributes, power_=state.power, dispersion_=state.dispersion)

    def save_model(self, fname: Any) -> None:
        """Save the model with its power, columns and constraints, in a file that stock reads too.

        Parameters
        ----------
        fname : path
            Its extension, ``.json`` or ``.ubj``, chooses the format.
        """
        state = replace(self._fitted, columns=self.columns_, handle_unknown=self.handle_unknown)
        state.write(self.get_booster())
        super().save_model(fname)

    def load_model(self, fname: Any) -> None:
        """Load what :meth:`save_model` or the booster saved.

        This sets `power`, `exposure`, `baseline`, `missing` and `booster`. It also sets
        `handle_unknown`, `interactions` and the constraints, unless you have.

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
        self.baseline = columns.baseline_name if columns.by_name else columns.baseline
        self.power, self.missing, self.evals_result_ = state.power, columns.missing, None
        self._adopt(booster, state)

    @property
    def _fitted(self) -> State:
        self.get_booster()  # Raises if there is none yet.
        return self._state

    @property
    def columns_(self) -> Columns:
        """The columns of the training data, with the labels of each factor."""
        return self._marking(self._fitted.columns)

    @property
    def kept_params_(self) -> dict[str, Any]:
        """The parameters that a saved model keeps, such as its constraints and its pairs."""
        return dict(self._fitted.params)

    @property
    def _predictor(self) -> Predictor:
        state = self._fitted
        is_linear = state.params.get("booster") == "gblinear"
        return Predictor(self.get_booster(), state.columns, is_linear, self.n_jobs)

    def _read(self, X: Any) -> tuple[Table, Features]:
        columns, table = self.columns_, read_table(X)
        return table, columns.features_in(table, refuse_new=refuses_new(self.handle_unknown))

    def _rates(self, table: Table, features: Features, rounds: tuple[int, int] | None) -> Array:
        columns, rates = self._fitted.columns, self._predictor.rates(features, rounds)
        return rates if columns.baseline is None else rates * columns.baseline_in(table)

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
        columns, table = self.columns_, read_table(X)
        exposure = columns.exposure_in(table)
        features = columns.features_in(table, refuse_new=refuses_new(self.handle_unknown))
        return self._rates(table, features, iteration_range) * exposure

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
            The expected rates, which are positive unless a baseline is 0.

        Raises
        ------
        ValueError
            If ``X`` lacks a column or has a bad value, such as a new label under
            ``handle_unknown="error"``.
        TypeError
            If a column has another type than in training.
        """
        return self._rates(*self._read(X), iteration_range)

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
            baseline and exposure.
        """
        columns, (table, features) = self.columns_, self._read(X)
        logs = self._predictor.ask(features, pred_contribs=True)
        factors = pd.DataFrame(
            np.exp(np.roll(logs, 1, axis=1), dtype=np.float64),
            index=table.index,
            columns=["(base rate)", *columns.features],
        )
        if columns.baseline is not None:
            factors[columns.baseline_name] = columns.baseline_in(table)
        if columns.has_exposure(table):
            factors[columns.exposure_name] = columns.exposure_in(table)
        return factors

    def features_of(self, X: Any, *, as_codes: bool = False) -> Any:
        """Return what the booster takes, for SHAP, converters and stock XGBoost.

        From it, :meth:`get_booster` alone predicts what :meth:`predict_rate` does, or with a
        baseline, the factor that multiplies it.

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
            The features in the order of training, without the exposure or the baseline, and with
            labels matched. It is a pandas frame, unless training had a plain matrix of numbers.
        """
        table, features = self._read(X)
        if as_codes:
            return as_dense_codes(features)
        return self.columns_.for_booster(features, table.index).copy()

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
        return self.columns_.exposure_in(read_table(X))

    def baseline_of(self, X: Any) -> Array:
        """Return the known rate of each row, which the trees multiply.

        Parameters
        ----------
        X : frame, array or sparse matrix
            The features and the baseline, with or without the exposure.

        Returns
        -------
        ndarray of shape (n_rows,)
            Ones, if the model has no baseline.
        """
        return self.columns_.baseline_in(read_table(X))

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
        columns, table = self.columns_, read_table(X)
        power = self.power_ if power is None else checked_power(power)
        refuse_new = refuses_new(self.handle_unknown)
        rows = read_sample(columns, table, y, sample_weight, power, refuse_new=refuse_new)
        if not rows.rate.any():
            return np.nan  # No constant rate is positive, so there is nothing to compare with.
        # A baseline of 0 under a total of 0 has no deviance, but scikit-learn refuses a mean of 0.
        mean = np.maximum(rows.means(self._predictor.rates(rows.features)), np.finfo(float).tiny)
        return float(d2_tweedie_score(rows.rate, mean, sample_weight=rows.weight, power=power))

    @property
    def n_features_in_(self) -> int:
        """The number of columns in training, with the exposure and the baseline."""
        return len(self.columns_.names)

    @property
    def feature_names_in_(self) -> Any:
        """The names of the columns in training, with the exposure and the baseline."""
        if not self.columns_.by_name:
            raise AttributeError("`feature_names_in_` is defined only after fitting on a frame.")
        return np.array(self.columns_.names, dtype=object)

    @property
    def feature_importances_(self) -> Any:
        """One for each column in training. That of the exposure or the baseline is 0."""
        columns, of_features = self.columns_, super().feature_importances_
        importances = np.zeros(len(columns.names), of_features.dtype)
        importances[columns.feature_positions] = of_features[: len(columns.features)]
        return importances
