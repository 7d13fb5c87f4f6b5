"""A scikit-learn regressor for totals that accrue over an exposure."""

import json
import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import xgboost
from sklearn.metrics import d2_tweedie_score
from sklearn.utils import Tags, column_or_1d
from tqdm.auto import tqdm
from xgboost.sklearn import XGBRegressor

from .amounts import Array, as_rates, total_name
from .balance import scale_predictions
from .columns import Columns, take_rows
from .likelihood import Likelihood
from .progress import Progress
from .tables import as_table

_ATTRIBUTE = "steadyboost"
_FOLDS = 3
_TRIAL_POWER = 1.5
_SET_BY_POWER = ("objective", "tweedie_variance_power")
_TINY = float(np.finfo(np.float32).tiny)


class _Sample(NamedTuple):
    features: Any
    rate: Array
    weight: Array

    def take(self, rows: Any) -> "_Sample":
        return _Sample(take_rows(self.features, rows), self.rate[rows], self.weight[rows])


def checked_power(power: Any) -> float:
    """Return a variance power as a float, if it is in range."""
    if not isinstance(power, numbers.Real) or not 1 <= float(power) <= 2:
        raise ValueError(f"power is {power!r}, but must be from 1 to 2, or 'auto' for a fit.")
    return float(power)


def _objective(power: float) -> dict[str, Any]:
    if name := {1.0: "count:poisson", 2.0: "reg:gamma"}.get(power):
        return {"objective": name}
    return {"objective": "reg:tweedie", "tweedie_variance_power": power}


def _means(model: XGBRegressor, columns: Columns, features: Any, **options: Any) -> Array:
    prepare = columns.labelled if model.booster == "gblinear" else columns.for_prediction
    rates = XGBRegressor.predict(model, prepare(features), validate_features=False, **options)
    means: Array = np.maximum(rates, _TINY).astype(np.float64)
    return means


def _imbalance(sample: _Sample, mean: Array) -> float:
    return float(np.sum(sample.weight * sample.rate) / np.sum(sample.weight * mean))


def _is_whole(values: Array) -> bool:
    return bool(np.allclose(values, values.round(), rtol=1e-6, atol=0))


def _read_state(source: Any) -> tuple[xgboost.Booster, dict[str, Any]]:
    """Return the booster of an estimator or a file, and what `fit` stored in it."""
    if isinstance(source, XGBRegressor):
        source = source.get_booster()
    booster = source if isinstance(source, xgboost.Booster) else xgboost.Booster(model_file=source)
    if (state := booster.attr(_ATTRIBUTE)) is None:
        raise ValueError("This model was not fitted by XGBTweedieRegressor. Use XGBRegressor.")
    return booster, json.loads(state)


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
    **xgboost_params
        Those of :class:`xgboost.XGBRegressor`, apart from the objective and its power. Any that
        list features by position do not count the exposure.

    Attributes
    ----------
    power_ : float
        The power that was fitted or given.
    dispersion_ : float
        φ: a total's variance is ``φ * exposure * rate**power_``. It is estimated out of sample
        under ``power="auto"``, and otherwise on the training data.

    Examples
    --------
    >>> model = XGBTweedieRegressor(power="auto", exposure="years").fit(policies, costs)
    >>> premiums = model.predict_rate(quotes)
    """

    def __init__(
        self, power: float | str = 1.5, exposure: str | int | None = None, **xgboost_params: Any
    ) -> None:
        super().__init__(**{"objective": None} | xgboost_params)
        self.power = power
        self.exposure = exposure

    def __sklearn_tags__(self) -> Tags:
        """Declare that totals are not negative, and that input is checked."""
        tags = super().__sklearn_tags__()
        tags.no_validation = tags.input_tags.string = tags.target_tags.multi_output = False
        tags.target_tags.positive_only = tags.target_tags.single_output = True
        return tags

    def get_xgb_params(self) -> dict[str, Any]:
        """Return the parameters that a fitted booster takes. Its intercept is not one of them."""
        own = {"power", "exposure", "base_score", *_SET_BY_POWER}
        return {k: v for k, v in super().get_xgb_params().items() if k not in own}

    def _booster_params(self) -> dict[str, Any]:
        params = self.get_params()
        del params["power"], params["exposure"]
        for name in _SET_BY_POWER:
            if params.pop(name, None) is not None:
                raise ValueError(f"`{name}` cannot be set here. It follows from `power`.")
        return params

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
        X : array, sparse matrix, or pandas or Polars frame
            The features and the exposure. Text is categorical.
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
            An earlier fit to add trees to, with its columns.
        """
        power = None if self.power == "auto" else checked_power(self.power)
        params = self._booster_params()
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None.")
        if np.asarray(y).ndim == 2:
            y = column_or_1d(y, warn=True)
        table = as_table(X)
        columns = Columns.of(table, self.exposure)
        if xgb_model is not None:
            if power is None:
                raise ValueError("To continue a model, set `power` to a number: its `power_`.")
            xgb_model, state = _read_state(xgb_model)
            columns, xgb_model = Columns(**state["columns"]), xgb_model.copy()
            xgb_model.set_attr(best_iteration=None, best_score=None)  # They would hide new trees.
        train = _sample(columns, table, y, sample_weight, power)
        if not train.rate.any():
            raise ValueError(f"{total_name(y)} is 0 in every row, so there is no rate to fit.")
        evals = _evaluation_samples(columns, eval_set, sample_weight_eval_set, power)
        rounds = self.get_num_boosting_rounds()
        bar: Any = progress and tqdm(total=rounds * (1 if power else 1 + _FOLDS), unit="round")
        ticks = [Progress(bar, rounds)] if progress else []

        def boost(power: float, sample: _Sample, callbacks: Any, **options: Any) -> XGBRegressor:
            changes = _objective(power) | {"callbacks": [*(callbacks or []), *ticks]}
            return XGBRegressor(**params | changes).fit(
                columns.labelled(sample.features),
                sample.rate,
                sample_weight=None if (sample.weight == 1).all() else sample.weight,
                eval_set=[(columns.labelled(each.features), each.rate) for each in evals] or None,
                sample_weight_eval_set=[each.weight for each in evals] or None,
                **options,
            )

        try:
            likelihood = None
            if power is None:
                likelihood = _out_of_sample(
                    columns, train, lambda part: boost(_TRIAL_POWER, part, None, verbose=False)
                )
                whole = _is_whole(np.asarray(y, float)) or _is_whole(train.rate * train.weight)
                power = likelihood.best_power(whole_totals=whole)
                if power == 2 and not all(each.rate.all() for each in evals):
                    power = 1.98  # A zero there would have an infinite deviance.
            model = boost(power, train, self.callbacks, verbose=verbose, xgb_model=xgb_model)
        finally:
            if progress:
                bar.close()

        mean = _means(model, columns, train.features)
        booster, factor = _up_to_best(model), _imbalance(train, mean)
        scale_predictions(booster, factor)
        likelihood = likelihood or Likelihood(train.rate, factor * mean, train.weight)
        state = {"power": power, "dispersion": likelihood.profile(power).dispersion}
        state |= {"columns": columns.fields(), "missing": float(self.missing)}
        booster.set_attr(**{_ATTRIBUTE: json.dumps(state)})
        self._adopt(booster, columns, state)
        self.evals_result_ = model.evals_result_
        return self

    def _adopt(self, booster: xgboost.Booster, columns: Columns, state: dict[str, Any]) -> None:
        self._Booster, self._columns = booster, columns
        self.power_: float = state["power"]
        self.dispersion_: float = state["dispersion"]

    def load_model(self, fname: Any) -> None:
        """Load what :meth:`save_model` or the booster saved, and set `power` and `exposure`."""
        booster, state = _read_state(xgboost.Booster(model_file=fname))
        booster.set_param({"n_jobs": self.n_jobs, "device": self.device})
        columns = Columns(**state["columns"])
        self._adopt(booster, columns, state)
        self.power, self.missing, self.evals_result_ = self.power_, state["missing"], None
        by_name = columns.by_name and columns.exposure is not None
        self.exposure = columns.names[columns.exposure or 0] if by_name else columns.exposure
        self.booster = json.loads(booster.save_config())["learner"]["gradient_booster"]["name"]

    def _split(self, X: Any, *, exposure: bool) -> tuple[Any, Array]:
        self.get_booster()  # Raises if there is none yet.
        return self._columns.split(as_table(X), exposure=exposure)

    def predict(self, X: Any, *, iteration_range: tuple[int, int] | None = None) -> Array:
        """Return the expected total of each row: its rate times its exposure."""
        features, exposure = self._split(X, exposure=True)
        return _means(self, self._columns, features, iteration_range=iteration_range) * exposure

    def predict_rate(self, X: Any, *, iteration_range: tuple[int, int] | None = None) -> Array:
        """Return the expected total for one unit of exposure. ``X`` need not have that column."""
        return _means(
            self, self._columns, self._split(X, exposure=False)[0], iteration_range=iteration_range
        )

    def predict_factors(self, X: Any) -> pd.DataFrame:
        """Return factors whose product along each row is :meth:`predict`.

        They are ``(base rate)``, the exponential of each feature's SHAP contribution, and the
        exposure if the model has one.
        """
        features, exposure = self._split(X, exposure=True)
        data = xgboost.DMatrix(
            self._columns.labelled(features),
            missing=self.missing,
            nthread=self.n_jobs,
            feature_types=self.feature_types,
        )
        logs = self.get_booster().predict(data, pred_contribs=True, validate_features=False)
        factors = pd.DataFrame(
            np.exp(np.roll(logs, 1, axis=1), dtype=np.float64),
            index=X.index if isinstance(X, pd.DataFrame) else None,
            columns=["(base rate)", *self._columns.features],
        )
        if self._columns.exposure is not None:
            factors[self._columns.names[self._columns.exposure]] = exposure
        return factors

    def apply(self, X: Any, iteration_range: Any = None) -> Any:
        """Return the leaf that each row reaches in each tree."""
        features = self._split(X, exposure=False)[0]
        return super().apply(self._columns.labelled(features), iteration_range)

    def exposure_of(self, X: Any) -> Array:
        """Return the exposure of each row."""
        return self._split(X, exposure=True)[1]

    def score(
        self, X: Any, y: Any, sample_weight: Any = None, *, power: float | None = None
    ) -> float:
        """Return D², the share of the deviance of rates explained, weighted by exposure.

        It is at the model's own power unless one is given. Scores at different powers cannot be
        compared, so search over the power with :func:`d2_scorer`.
        """
        self.get_booster()
        power = self.power_ if power is None else checked_power(power)
        features, rate, weight = _sample(self._columns, as_table(X), y, sample_weight, power)
        if not rate.any():
            return np.nan  # No constant rate is positive, so there is nothing to compare with.
        mean = _means(self, self._columns, features)
        return float(d2_tweedie_score(rate, mean, sample_weight=weight, power=power))

    @property
    def n_features_in_(self) -> int:
        """The number of columns in training, with the exposure."""
        self.get_booster()
        return len(self._columns.names)

    @property
    def feature_names_in_(self) -> Any:
        """The names of the columns in training, with the exposure."""
        self.get_booster()
        if not self._columns.by_name:
            raise AttributeError("`feature_names_in_` is defined only after fitting on a frame.")
        return np.array(self._columns.names, dtype=object)

    @property
    def feature_importances_(self) -> Any:
        """One for each column in training. The exposure's is 0."""
        importances = super().feature_importances_[: len(self._columns.features)]
        position = self._columns.exposure
        return importances if position is None else np.insert(importances, position, 0)


def _sample(columns: Columns, table: Any, y: Any, weight: Any, power: float | None) -> _Sample:
    features, exposure = columns.split(table)
    name = "" if columns.exposure is None else columns.names[columns.exposure]
    rows, *rates = as_rates(y, exposure, weight, power=power, exposure_name=name)
    return _Sample(features if isinstance(rows, slice) else take_rows(features, rows), *rates)


def _evaluation_samples(
    columns: Columns, pairs: Any, weights: Any, power: float | None
) -> list[_Sample]:
    pairs = pairs or []
    weights = [None] * len(pairs) if weights is None else weights
    if len(weights) != len(pairs):
        raise ValueError("sample_weight_eval_set needs one entry for each of eval_set.")
    samples = []
    for i, ((X, y), weight) in enumerate(zip(pairs, weights, strict=True)):
        try:
            samples.append(_sample(columns, as_table(X), y, weight, power))
        except (TypeError, ValueError) as error:
            raise type(error)(f"In eval_set[{i}]: {error}") from error
    return samples


def _out_of_sample(columns: Columns, train: _Sample, boost: Any) -> Likelihood:
    """Predict each row by a model that has not seen it."""
    n_rows = len(train.rate)
    if n_rows < _FOLDS:
        raise ValueError(f"power='auto' needs at least {_FOLDS} rows, but n_samples={n_rows}.")
    fold = np.random.default_rng(0).permutation(n_rows) % _FOLDS
    mean = np.empty(n_rows)
    for held_out in fold == np.arange(_FOLDS)[:, None]:
        mean[held_out] = _means(
            boost(train.take(~held_out)), columns, train.take(held_out).features
        )
    return Likelihood(train.rate, mean * _imbalance(train, mean), train.weight)


def _up_to_best(model: XGBRegressor) -> xgboost.Booster:
    """Drop the rounds after the best, which a plain booster would go on to use."""
    booster = model.get_booster()
    attributes = booster.attributes()
    if "best_iteration" in attributes and model.booster != "gblinear":
        booster = booster[: booster.best_iteration + 1]
        booster.set_attr(**attributes)
    return booster
