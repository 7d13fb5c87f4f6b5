"""Scales the predictions of a log-link booster, in a way that stock XGBoost reads."""

import json
import math

import numpy as np
import xgboost

from .model_file import ModelFile, change_leaves

# Stock raises a smaller `base_score` to this when it loads a Poisson or Tweedie model.
_LEAST_BASE_SCORE = 1e-6


def scale_predictions(booster: xgboost.Booster, factor: float) -> None:
    """Multiply every prediction by `factor`, through the intercept."""
    config = json.loads(booster.save_config())["learner"]
    (base_score,) = json.loads(config["learner_model_param"]["base_score"])
    if min(base_score, base_score * factor) >= _LEAST_BASE_SCORE:
        booster.set_param({"base_score": base_score * factor})
        return

    if base_score < _LEAST_BASE_SCORE and config["objective"]["name"] != "reg:gamma":
        booster.set_param({"base_score": _LEAST_BASE_SCORE})  # Converters do not know the floor.

    # Rewriting the model is slower, so it is kept for intercepts below the floor.
    file = ModelFile(booster)
    if "weights" in file.model:  # The linear booster's last is its bias.
        weights = file.model["weights"] = np.array(file.model["weights"])
        weights[-1] += math.log(factor)
    elif file.model["trees"]:
        change_leaves(file.tree(0), plus=math.log(factor))
    file.store()
