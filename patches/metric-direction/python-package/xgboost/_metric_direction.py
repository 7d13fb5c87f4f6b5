"""Works out from a metric's name whether early stopping should maximise it."""

import re

# A name that begins in any other way is minimised.
_PREFIXES = ("auc", "pre", "map", "ndcg", "ams@", "interval-regression-accuracy")
# These tell the metrics themselves from words such as "auction", "premium", "pre_tax" and "mape".
_RANKING_METRIC = re.compile(
    r"auc(?!t)|precision|prec(?![a-z])|pre(?![a-z_])|mapk?(?![a-z])|ndcg|ams@|interval-"
)
_LOSS = re.compile(r"error|loss|deviance", re.IGNORECASE)
_GAIN = re.compile(r"accuracy|auc(?!t)|corr|f1|gini|lift|r2|recall|score", re.IGNORECASE)


def is_maximized(name: str) -> bool:
    """Return whether a higher value of the metric is taken to be better."""
    if not name.startswith(_PREFIXES) or _LOSS.search(name):
        return False
    return bool(_RANKING_METRIC.match(name) or _GAIN.search(name))
