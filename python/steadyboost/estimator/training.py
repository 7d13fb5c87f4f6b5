"""Boosts a sample: finds the power, grows the trees, and readies them for use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import xgboost
from xgboost.sklearn import XGBModel

from ..columns import Array, Columns, take_rows
from .balance import scale_predictions
from .likelihood import Likelihood
from .model_file import ModelFile
from .new_labels import price_new_labels
from .predictor import Predictor
from .samples import Sample

FOLDS = 3
_TRIAL_POWER = 1.5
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


@dataclass
class Trainer:
    """What all the fits behind one model share.

    Attributes
    ----------
    params : dict
        Those of `XGBRegressor`, without the objective.
    evals : list of Sample
        Scored in each round.
    ticks : list of TrainingCallback
        Run in every fit. The callbacks in `params` run only in the last.
    """

    columns: Columns
    params: dict[str, Any]
    evals: Sequence[Sample]
    ticks: Sequence[Any]

    def train(
        self,
        sample: Sample,
        power: float | None,
        *,
        whole_totals: bool,
        verbose: bool | int,
        start: xgboost.Booster | None,
    ) -> Trained:
        """Fit at a power, or at the most likely one, adding to the booster `start` if any."""
        likelihood = None
        if power is None:
            likelihood = self._out_of_sample(sample)
            power = likelihood.best_power(whole_totals=whole_totals)
            if power == 2 and not all(
                np.float32(each.rate).all() for each in (sample, *self.evals)
            ):
                power = _BELOW_GAMMA  # A zero would have an infinite deviance.
        callbacks = self.params["callbacks"] or []
        predictor, scores = self._boost(sample, power, callbacks, verbose=verbose, xgb_model=start)

        mean = predictor.rates(sample.features)
        factor = _imbalance(sample, mean)
        price_new_labels(predictor, sample, mean)
        scale_predictions(predictor.booster, factor)
        likelihood = likelihood or Likelihood(sample.rate, factor * mean, sample.weight)
        return Trained(predictor.booster, power, likelihood.profile(power).dispersion, scores)

    def _boost(
        self, sample: Sample, power: float, callbacks: Sequence[Any], **options: Any
    ) -> tuple[Predictor, Any]:
        changes = _objective(power) | {"callbacks": [*callbacks, *self.ticks]}
        model = _Boosting(**booster_params(self.params, self.columns) | changes)
        labelled = self.columns.for_booster
        model.fit(
            labelled(sample.features),
            sample.rate,
            sample_weight=None if (sample.weight == 1).all() else sample.weight,
            eval_set=[(labelled(each.features), each.rate) for each in self.evals] or None,
            sample_weight_eval_set=[each.weight for each in self.evals] or None,
            **options,
        )
        is_linear = model.booster == "gblinear"
        booster = model.get_booster() if is_linear else _up_to_best(model.get_booster())
        if any(map(self.params.get, ("rate_drop", "one_drop"))) and not is_linear:
            ModelFile(booster).store()  # Converters to ONNX would ignore the weights of the trees.
        return Predictor(booster, self.columns, is_linear, model.n_jobs), model.evals_result_

    def _out_of_sample(self, sample: Sample) -> Likelihood:
        """Predict each row by a model that has not seen it."""
        n_rows = len(sample.rate)
        if n_rows < FOLDS:
            raise ValueError(f"power='auto' needs at least {FOLDS} rows, but n_samples={n_rows}.")
        fold = np.random.default_rng(0).permutation(n_rows) % FOLDS
        mean = np.empty(n_rows)
        for held_out in fold == np.arange(FOLDS)[:, None]:
            predictor, _ = self._boost(sample.take(~held_out), _TRIAL_POWER, [], verbose=False)
            mean[held_out] = predictor.rates(take_rows(sample.features, held_out))
        return Likelihood(sample.rate, mean * _imbalance(sample, mean), sample.weight)


def _objective(power: float) -> dict[str, Any]:
    if name := {1.0: "count:poisson", 2.0: "reg:gamma"}.get(power):
        return {"objective": name}
    return {"objective": "reg:tweedie", "tweedie_variance_power": power}


def _imbalance(sample: Sample, mean: Array) -> float:
    return float(np.sum(sample.weight * sample.rate) / np.sum(sample.weight * mean))


def _up_to_best(booster: xgboost.Booster) -> xgboost.Booster:
    """Drop the rounds after the best, which a plain booster would go on to use."""
    attributes = booster.attributes()
    if "best_iteration" in attributes:
        booster = booster[: booster.best_iteration + 1]
        booster.set_attr(**attributes)
    return booster
