"""Checks an estimator's parameters, and settles those that a fit takes from an earlier one."""

import numbers
from typing import Any

from .state import State

#: Further training tells this object from a 1.5 that the user has named by its identity, since
#: scikit-learn requires a default to be a plain float.
DEFAULT_POWER = 1.5
#: The parameters that the estimators add to those of `XGBRegressor`.
OWN_PARAMS = (
    *("power", "exposure", "baseline", "interactions", "handle_unknown"),
    *("cv", "time_limit", "distribution"),
)
SET_BY_POWER = ("objective", "tweedie_variance_power")
_ALIASES = {
    "eta": "learning_rate",
    "min_split_loss": "gamma",
    "lambda": "reg_lambda",
    "seed": "random_state",
    "nthread": "n_jobs",
}


def checked_power(power: Any) -> float:
    """Return a variance power as a float, if it is in range."""
    if not isinstance(power, numbers.Real) or not 1 <= float(power) <= 2:
        raise ValueError(f"power is {power!r}, but must be from 1 to 2, or 'auto' for a fit.")
    return float(power)


def power_to_fit(power: float | str, earlier: State | None) -> float | None:
    """Return the power, or None if it has to be found."""
    if earlier and (power is DEFAULT_POWER or power == "auto"):
        return earlier.power
    return None if power == "auto" else checked_power(power)


def params_to_fit(given: dict[str, Any], earlier: State | None) -> dict[str, Any]:
    """Return XGBoost's parameters, for features that `Columns` has marked and typed."""
    for name in SET_BY_POWER:
        if given.get(name) is not None:
            raise ValueError(f"`{name}` cannot be set here. It follows from `power`.")
    ours = {*OWN_PARAMS, *SET_BY_POWER, "missing", "feature_types"}
    params = {name: value for name, value in given.items() if name not in ours}
    kept = earlier.params if earlier else {}
    return params | {name: kept[name] for name in kept.keys() - ours if params[name] is None}


def interactions_to_fit(given: Any, earlier: State | None) -> Any:
    """Return the parameter `interactions`. Further training keeps its pairs, unless given some."""
    pairs = earlier.params.get("interactions") if earlier else None
    if pairs is not None and (given is None or isinstance(given, numbers.Integral)):
        return [tuple(pair) for pair in pairs]
    return given


def unset(values: dict[str, Any], params: dict[str, Any]) -> dict[str, Any]:
    """Return those of some values whose parameters are not set, under any of their names."""
    given = {_ALIASES.get(name, name) for name, value in params.items() if value is not None}
    return {name: value for name, value in values.items() if _ALIASES.get(name, name) not in given}


def refuses_new(handle_unknown: str) -> bool:
    """Return whether a label that training never had is an error."""
    if handle_unknown not in ("average", "error"):
        raise ValueError(f"handle_unknown is {handle_unknown!r}, but must be 'average' or 'error'.")
    return handle_unknown == "error"
