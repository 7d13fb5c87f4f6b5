"""What an estimator knows beyond its trees. An attribute of the booster holds it, as JSON."""

import json
from dataclasses import dataclass, fields
from typing import Any, Self

import xgboost

from ..columns import Columns
from ..columns.factors import Factor
from ..distributions import Spread

#: The parameters that say what kind of model it is, and so hold for any trees that are added.
KEPT_PARAMS = (
    "booster",
    "monotone_constraints",
    "interaction_constraints",
    "interactions",
    "feature_weights",
)

ATTRIBUTE = "steadyboost"
_FORMAT = 3


def _plain(value: Any) -> Any:
    """Convert what `json` cannot write: our own records, and arrays and sets of the user's."""
    if isinstance(value, Spread):
        return value.to_dict()
    if isinstance(value, State | Columns | Factor):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value.tolist() if hasattr(value, "tolist") else list(value)


def kept_params(params: dict[str, Any]) -> dict[str, Any]:
    """Return those of `KEPT_PARAMS` that are set, as they come back from a file."""
    given = {name: params[name] for name in KEPT_PARAMS if params.get(name) is not None}
    kept: dict[str, Any] = json.loads(json.dumps(given, default=_plain))
    if isinstance(kept.get("monotone_constraints"), list):  # XGBoost takes only a tuple.
        kept["monotone_constraints"] = tuple(kept["monotone_constraints"])
    return kept


def _from_first_format(saved: dict[str, Any], booster: xgboost.Booster) -> dict[str, Any]:
    """Bring up to date the state of the first format, which has no number and no reserved level."""
    columns = saved["columns"]
    columns["factors"] = {
        name: {"labels": labels, "blanks": True, "reserved": False}
        for name, labels in columns.pop("categories").items()
    }
    columns |= {"missing": saved.pop("missing"), "as_frame": booster.feature_names is not None}
    kind = json.loads(booster.save_config())["learner"]["gradient_booster"]["name"]
    return saved | {"params": {"booster": kind}, "handle_unknown": "average"}


@dataclass(frozen=True)
class State:
    """The result of a fit, apart from the booster.

    Attributes
    ----------
    params : dict
        From :func:`kept_params`.
    search : dict or None
        What cross-validation tried and chose, if the model was tuned.
    spread : Spread or None
        How totals vary around their means, if the model was tuned.
    """

    power: float
    dispersion: float
    columns: Columns
    params: dict[str, Any]
    handle_unknown: str
    search: dict[str, Any] | None = None
    spread: Spread | None = None

    @classmethod
    def read(cls, booster: xgboost.Booster) -> Self:
        """Return the state that a booster holds, in this format or an earlier one."""
        if (text := booster.attr(ATTRIBUTE)) is None:
            raise ValueError("This model was not fitted by XGBTweedieRegressor. Use XGBRegressor.")
        saved = json.loads(text)
        if (version := saved.pop("format", 1)) > _FORMAT:
            raise ValueError(f"This model is in format {version}, and needs a later steadyboost.")
        saved = _from_first_format(saved, booster) if version == 1 else saved
        columns = saved["columns"]
        columns["factors"] = {name: Factor(**each) for name, each in columns["factors"].items()}
        if saved.get("spread"):
            saved["spread"] = Spread.from_dict(saved["spread"])
        return cls(
            **saved | {"columns": Columns(**columns), "params": kept_params(saved["params"])}
        )

    def write(self, booster: xgboost.Booster) -> None:
        """Store it in a booster."""
        text = json.dumps({"format": _FORMAT} | _plain(self), default=_plain)
        booster.set_attr(**{ATTRIBUTE: text})
