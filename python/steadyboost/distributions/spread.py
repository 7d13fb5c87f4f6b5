"""Everything that a model knows of a total besides its mean, and how that is saved."""

import json
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
import xgboost

from ..columns import Array, Features
from .choice import best_fit
from .distribution import Distribution
from .fitting import Evidence, climb
from .held_out import HeldOut, level_error, thinned
from .laws import FAMILIES, suitable_laws, unit_of
from .mixture import Mixture
from .shape import Rows, Shape, terms_of
from .trees import grow_trees, offsets_of

# Raise this whenever saved numbers would mean another law, and go on reading the earlier formats.
_FORMAT = 1
_ARRAYS = [each.name for each in fields(Shape) if each.name != "family"]
# The share of the rows to work on, with the least and the most. These keep the time well below that
# of the model itself. A shape has only some twenty numbers, but trees can use many rows.
_ROWS_FOR_SHAPE = 1 / 8, 2000, 12_000
_ROWS_FOR_TREES = 1 / 2, 6000, 40_000


@dataclass(frozen=True)
class Spread:
    """Turns predicted means into distributions."""

    #: The law, as the parameter `distribution` names it.
    name: str
    shape: Shape
    #: The middle log rate and log exposure of the training rows.
    origin: tuple[float, float]
    trees: dict[str, xgboost.Booster]
    level_error: float
    #: The shape is that of a total divided by this.
    unit: int = 1

    def distribution(self, mean: Array, exposure: Array, features: Features) -> Distribution:
        """Return the laws of rows with these expected totals. A row that expects 0 is surely 0."""
        mean = np.array(mean, np.float64)
        is_live = mean > 0
        safe_mean, safe_exposure = np.where(is_live, [mean / self.unit, exposure], 1)
        offsets = offsets_of(self.trees, features) if len(mean) else {}
        rows = Rows(safe_mean, terms_of(safe_mean, safe_exposure, self.origin), offsets)
        zero, parts = self.shape.mixture(rows)
        parts = tuple(part._replace(weight=part.weight * is_live) for part in parts)
        mixture = Mixture(np.where(is_live, zero, 1), parts)
        return Distribution(mixture, mean, self.level_error, self.unit)

    def to_dict(self) -> dict[str, Any]:
        """Return plain JSON. The trees are in XGBoost's own format."""
        return {
            "format": _FORMAT,
            "law": self.name,
            "unit": self.unit,
            "origin": list(self.origin),
            "level_error": self.level_error,
            "shape": {name: getattr(self.shape, name).tolist() for name in _ARRAYS},
            "trees": {name: json.loads(each.save_raw("json")) for name, each in self.trees.items()},
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        """Read what :meth:`to_dict` returned, in this version or an earlier one."""
        try:
            if saved["format"] != _FORMAT:
                raise ValueError(f"its format is {saved['format']!r}, which needs a later version")
            arrays = {name: np.array(saved["shape"][name], np.float64) for name in _ARRAYS}
            log_rate, log_exposure = map(float, saved["origin"])
            trees = {
                name: xgboost.Booster(model_file=bytearray(json.dumps(model), "utf-8"))
                for name, model in saved["trees"].items()
            }
            shape = Shape(FAMILIES[saved["law"]], **arrays)
            origin, error = (log_rate, log_exposure), float(saved["level_error"])
            unit = int(saved["unit"])
            # Damaged numbers are found now, by making the law of one row.
            ones = np.ones(1)
            probe = shape.mixture(Rows(ones, terms_of(ones, ones, origin), {}))
            if unit < 1 or not np.isfinite(np.r_[*probe.moments(), error]).all():
                raise ValueError("it has a number that is out of range")
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as cause:
            raise ValueError(f"The model's distribution cannot be read: {cause}.") from cause
        return cls(saved["law"], shape, origin, trees, error, unit)


def fit_spread(rows: HeldOut, *, law: str, power: float, n_jobs: int | None) -> Spread:
    """Fit the named law, or under "auto" the best that suits the totals."""
    total, mean = rows.total[rows.weight > 0], rows.mean[rows.weight > 0]
    laws = suitable_laws(total, mean, power) if law == "auto" else (law,)
    unit = unit_of(total) if "count_mixture" in laws else 1
    rows = rows._replace(total=rows.total / unit, mean=rows.mean / unit)
    few, many = (
        thinned(rows, int(np.clip(share * len(total), least, most)))
        for share, least, most in (_ROWS_FOR_SHAPE, _ROWS_FOR_TREES)
    )
    origin = (
        float(np.median(np.log(few.mean / few.exposure))),
        float(np.median(np.log(few.exposure))),
    )

    def evidence(some: HeldOut, trees: dict[str, xgboost.Booster]) -> Evidence:
        terms = terms_of(some.mean, some.exposure, origin)
        offsets = offsets_of(trees, some.features)
        return Evidence(some.total, some.weight, Rows(some.mean, terms, offsets))

    fit = best_fit(evidence(few, {}), laws)
    trees = grow_trees(fit.shape, evidence(many, {}), many, n_jobs)
    # The parts need not explain what the trees now do. A single part is quick to fit to more rows.
    is_plain = len(fit.shape.logits) == 1
    if trees or (is_plain and len(many.total) > len(few.total)):
        fit = climb(evidence(many if is_plain else few, trees), fit.name, fit.shape, fit.usual)
    name = fit.name if unit == 1 else "count_mixture"
    return Spread(name, fit.shape, origin, trees, level_error(rows), unit)
