"""Keeps an estimator's default objective from replacing the link of a model that it continues."""

import json

from .core import Booster

# Joining makes objects of their own, so `is` tells a default from the same text that a user wrote.
REGRESSION, CLASSIFICATION, RANKING = (
    ":".join(parts) for parts in (("reg", "squarederror"), ("binary", "logistic"), ("rank", "ndcg"))
)

# The margin of any other objective is its prediction.
_LINKS = {
    "binary:hinge": "sign",
    "binary:logistic": "logit",
    "binary:logitraw": "logit",
    "count:poisson": "log",
    "multi:softmax": "softmax",
    "multi:softprob": "softmax",
    "reg:gamma": "log",
    "reg:logistic": "logit",
    "reg:normal": "mean and log variance",
    "reg:tweedie": "log",
    "survival:aft": "log",
    "survival:cox": "log",
}


def is_default(objective: object) -> bool:
    """Return whether this is the default of an estimator's signature."""
    return any(objective is default for default in (REGRESSION, CLASSIFICATION, RANKING))


def check_same_link(model: Booster, default: str) -> None:
    """Refuse to continue a model whose trees would mean something else under the default."""
    objective = json.loads(model.save_config())["learner"]["objective"]["name"]
    if _LINKS.get(objective) != _LINKS.get(default):
        raise ValueError(
            f"`xgb_model` has the objective `{objective}`, but this estimator names none, and its "
            f"default `{default}` has another link. Pass `objective={objective!r}` to go on with "
            "it, or name the objective that is to replace it."
        )
