"""Boosts a sample: finds the power, grows the trees, and readies them for use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import xgboost
from xgboost.sklearn import XGBModel

from ..columns import Array, Columns, take_rows
from .averaging import average_into_first
from .balance import scale_predictions
from .interactions import restrict
from .likelihood import Likelihood
from .model_file import ModelFile
from .new_labels import price_new_labels
from .parameters import unset
from .predictor import Predictor
from .samples import Sample
from .state import kept_params

FOLDS = 3
#: The means behind `power="auto"` are fitted at this power.
TRIAL_POWER = 1.5
_BELOW_GAMMA = 1.98


class Trained(NamedTuple):
    """A finished booster, and what its fit found."""

    booster: xgboost.Booster
    power: float
    dispersion: float
    scores: Any


def booster_params(params: dict[str, Any], columns: Columns) -> dict[str, Any]:
    """Return parameters whose constraints call each feature by the name that the booster has."""

    def name(feature: str | int) -> str | int:
        return columns.booster_name(feature) if isinstance(feature, str) else feature

    params = dict(params)
    if isinstance(signs := params.get("monotone_constraints"), dict):
        params["monotone_constraints"] = {name(feature): sign for feature, sign in signs.items()}
    if not isinstance(groups := params.get("interaction_constraints"), str | None):
        params["interaction_constraints"] = [list(map(name, group)) for group in groups]
    return params


class _Boosting(XGBModel):
    """XGBoost's training loop.

    MLflow's autolog stores every `XGBRegressor` and every result of `xgboost.train`, but leaves
    their base class alone. It must not store this model, which lacks the exposure and the balance.
    """


@dataclass(frozen=True)
class Trainer:
    """What all the fits behind one model share.

    Attributes
    ----------
    sample : Sample
        The training rows, as the user gave them.
    boosted : Sample
        The same rows as the trees see them, which under `interactions` is in bands.
    params : dict
        Those of `XGBRegressor`, without the objective. None stands for one that is not set.
    defaults : dict
        Values for some of those that are not set.
    kept : dict
        The parameters that the saved model keeps.
    """

    columns: Columns
    sample: Sample
    boosted: Sample
    params: dict[str, Any]
    defaults: dict[str, Any]
    kept: dict[str, Any]

    @classmethod
    def of(
        cls,
        columns: Columns,
        sample: Sample,
        params: dict[str, Any],
        power: float | None,
        interactions: Any,
    ) -> Self:
        """Ready the rows and the parameters, under the estimator's `interactions`."""
        if interactions is None:
            return cls(columns, sample, sample, params, {}, kept_params(params))
        power = power or TRIAL_POWER
        relative, with_objective = sample.relative(power), params | objective(power)
        found = restrict(interactions, columns, relative, with_objective, power)
        kept = kept_params(params | {"interactions": found.pairs})
        banded = sample._replace(features=found.features)
        return cls(columns, sample, banded, params | found.params, found.defaults, kept)

    @property
    def rounds(self) -> int:
        """The most rounds of one fit."""
        return self._model(TRIAL_POWER, {}).get_num_boosting_rounds()

    def train(
        self,
        power: float | None,
        evals: Sequence[Sample],
        ticks: Sequence[Any],
        *,
        whole_totals: bool,
        verbose: bool | int,
        start: xgboost.Booster | None,
    ) -> Trained:
        """Fit at a power, or at the most likely one, adding to the booster `start` if any.

        The callbacks `ticks` run in every fit, and those of the parameters only in the last.
        """
        likelihood = None
        if power is None:
            likelihood = self._out_of_sample(evals, ticks)
            power = likeliest_power(likelihood, [self.sample, *evals], whole_totals=whole_totals)
        model = self._model(power, {"callbacks": [*(self.params["callbacks"] or []), *ticks]})
        predictor = self._boost(model, self.boosted, power, evals, verbose=verbose, xgb_model=start)
        mean = self._finish(predictor)
        likelihood = likelihood or Likelihood(self.sample.rate, mean, self.sample.weight)
        return Trained(predictor.booster, power, likelihood.dispersion(power), model.evals_result_)

    def refit(
        self, power: float, settings: Sequence[dict[str, Any]]
    ) -> tuple[xgboost.Booster, Array]:
        """Return the finished average of some settings' fits, and its rates for the rows."""
        predictors = [
            self._boost(self._model(power, setting), self.boosted, power, [], verbose=False)
            for setting in settings
        ]
        average_into_first([predictor.booster for predictor in predictors])
        return predictors[0].booster, self._finish(predictors[0])

    def _finish(self, predictor: Predictor) -> Array:
        """Price new labels and balance the total. Return the rates of the training rows."""
        totals = self.sample.relative(1)
        predicted = predictor.rates(totals.features)
        factor = imbalance(totals, predicted)
        price_new_labels(predictor, totals, predicted, additive="interactions" in self.kept)
        scale_predictions(predictor.booster, factor)
        return self.sample.means(factor * predicted)

    def native_params(self, power: float, setting: dict[str, Any]) -> dict[str, Any]:
        """Return the parameters of a `Booster`, with a setting for some that are not set."""
        params = self._model(power, setting).get_xgb_params()
        if "eta" in params:
            params["learning_rate"] = params.pop("eta")
        return params

    def matrix(self, sample: Sample, bins: xgboost.DMatrix | None) -> xgboost.DMatrix:
        """Return a sample as a `Booster` takes it, in the bins of another if there is one."""
        params = self.params
        fields = {
            "data": self.columns.for_booster(sample.features),
            "label": sample.rate,
            "weight": None if (sample.weight == 1).all() else sample.weight,
            "feature_weights": params["feature_weights"],
            "nthread": params["n_jobs"],
        }
        if params["tree_method"] in ("exact", "approx"):
            return xgboost.DMatrix(**fields)
        return xgboost.QuantileDMatrix(**fields, ref=bins, max_bin=params["max_bin"])

    def _model(self, power: float, changes: dict[str, Any]) -> XGBModel:
        params = self.params | unset(self.defaults, self.params)
        return _Boosting(**booster_params(params, self.columns) | objective(power) | changes)

    def _boost(
        self, model: XGBModel, sample: Sample, power: float, evals: Sequence[Sample], **options: Any
    ) -> Predictor:
        labelled = self.columns.for_booster
        sample, *evals = (each.relative(power) for each in (sample, *evals))
        model.fit(
            labelled(sample.features),
            sample.rate,
            sample_weight=None if (sample.weight == 1).all() else sample.weight,
            eval_set=[(labelled(each.features), each.rate) for each in evals] or None,
            sample_weight_eval_set=[each.weight for each in evals] or None,
            **options,
        )
        is_linear = model.booster == "gblinear"
        booster = model.get_booster() if is_linear else _up_to_best(model.get_booster())
        if any(map(self.params.get, ("rate_drop", "one_drop"))) and not is_linear:
            ModelFile(booster).store()  # Converters to ONNX would ignore the weights of the trees.
        return Predictor(booster, self.columns, is_linear, model.n_jobs)

    def _out_of_sample(self, evals: Sequence[Sample], ticks: Sequence[Any]) -> Likelihood:
        """Predict each row by a model that has not seen it."""
        sample, n_rows = self.boosted, len(self.boosted.rate)
        if n_rows < FOLDS:
            raise ValueError(f"power='auto' needs at least {FOLDS} rows, but n_samples={n_rows}.")
        fold = np.random.default_rng(0).permutation(n_rows) % FOLDS
        predicted = np.empty(n_rows)
        for held_out in fold == np.arange(FOLDS)[:, None]:
            model = self._model(TRIAL_POWER, {"callbacks": list(ticks)})
            fitted = self._boost(model, sample.take(~held_out), TRIAL_POWER, evals, verbose=False)
            predicted[held_out] = fitted.rates(take_rows(sample.features, held_out))
        return balanced_likelihood(sample, sample.means(predicted))


def balanced_likelihood(sample: Sample, mean: Array) -> Likelihood:
    """Return the likelihood around held-out means, once they are scaled to the observed total."""
    return Likelihood(sample.rate, mean * imbalance(sample, mean), sample.weight)


def likeliest_power(
    likelihood: Likelihood, samples: Sequence[Sample], *, whole_totals: bool
) -> float:
    """Return the most likely power under which these samples can be scored."""
    power = likelihood.best_power(whole_totals=whole_totals)
    if power == 2 and not all(np.float32(each.relative(2).rate).all() for each in samples):
        return _BELOW_GAMMA  # A zero would have an infinite deviance.
    return power


def objective(power: float) -> dict[str, Any]:
    """Return the parameters that give a booster this variance power."""
    if name := {1.0: "count:poisson", 2.0: "reg:gamma"}.get(power):
        return {"objective": name}
    return {"objective": "reg:tweedie", "tweedie_variance_power": power}


def imbalance(sample: Sample, mean: Array) -> float:
    """Return the observed total over the predicted one."""
    return float(np.sum(sample.weight * sample.rate) / np.sum(sample.weight * mean))


def _up_to_best(booster: xgboost.Booster) -> xgboost.Booster:
    """Drop the rounds after the best, which a plain booster would go on to use."""
    attributes = booster.attributes()
    if "best_iteration" in attributes:
        booster = booster[: booster.best_iteration + 1]
        booster.set_attr(**attributes)
    return booster
