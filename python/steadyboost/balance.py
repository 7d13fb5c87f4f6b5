"""Scales the predictions of a log-link booster, in a way that stock XGBoost reads."""

import json
import math

import xgboost

# Stock raises a smaller `base_score` to this when it loads a model.
_LEAST_BASE_SCORE = 1e-6


def scale_predictions(booster: xgboost.Booster, factor: float) -> None:
    """Multiply every prediction by `factor`, through the intercept."""
    config = json.loads(booster.save_config())["learner"]
    (base_score,) = json.loads(config["learner_model_param"]["base_score"])
    base_score = max(base_score, _LEAST_BASE_SCORE) * factor
    if base_score >= _LEAST_BASE_SCORE:
        booster.set_param({"base_score": base_score})
        return

    # Rewriting the model is slower, so it is kept for intercepts below the floor.
    content = json.loads(booster.save_raw("json"))
    model = content["learner"]["gradient_booster"]["model"]
    if "weights" in model:  # The linear booster's last is its bias.
        model["weights"][-1] += math.log(factor)
    elif model["trees"]:
        tree, weight = model["trees"][0], model.get("weight_drop", [1])[0]
        for node, child in enumerate(tree["left_children"]):
            tree["split_conditions"][node] += math.log(factor) / weight if child == -1 else 0
    booster.load_model(bytearray(json.dumps(content).encode()))
