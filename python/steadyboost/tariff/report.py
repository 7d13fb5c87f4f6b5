"""Lays out a tariff and its review as one HTML page."""

import base64
import io
import math
import warnings
from collections.abc import Callable
from functools import partial
from importlib import resources
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..displays import DoubleLiftDisplay, LiftDisplay, LorenzDisplay
from ..extras import needs_extra
from .grids import Grid
from .inputs import Locator
from .plots import draw_table
from .review import OWN_NAME, Review

_INCHES, _DOTS_PER_INCH = (5.6, 3.9), 150


def _image(draw: Callable[..., Any]) -> str:
    """Return a chart as the source of an image. In an image, no label can act as markup."""
    figure, data = Figure(_INCHES, layout="constrained"), io.BytesIO()
    draw(figure.add_subplot())
    with warnings.catch_warnings():
        # The table beside the chart has every label in full, in the browser's own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(data, format="png", dpi=_DOTS_PER_INCH)
    return "data:image/png;base64," + base64.b64encode(data.getvalue()).decode()


def _diagnostics(review: Review) -> tuple[dict[str, str], dict[str, float]]:
    """Return charts by their captions, and each model's Gini coefficient."""
    y, own = review.observed, review.predicted[OWN_NAME]
    rows: dict[str, Any] = {"exposure": review.exposure, "sample_weight": review.sample_weight}
    gini = {}

    def lorenz(axes: Any) -> None:
        for name, totals in review.predicted.items():
            gini[name] = LorenzDisplay.from_predictions(y, totals, name=name, ax=axes, **rows).gini

    def double_lift(name: str, axes: Any) -> None:
        theirs = review.predicted[name]
        DoubleLiftDisplay.from_predictions(y, own, theirs, names=(OWN_NAME, name), ax=axes, **rows)

    charts = {
        "Observed and predicted rates, from the lowest prices to the highest.": _image(
            lambda axes: LiftDisplay.from_predictions(y, own, ax=axes, **rows)
        ),
        "The further a curve sags, the better that model ranks the risks.": _image(lorenz),
    }
    for name in list(review.predicted)[1:]:
        caption = f"Against {name}: at both ends the two disagree the most."
        charts[caption] = _image(partial(double_lift, name))
    return charts, gini


def _section(grid: Grid, review: Review) -> dict[str, Any]:
    observed, predicted = review.cells[grid.features]
    ratio = np.divide(observed, predicted, out=np.full(observed.shape, np.nan), where=predicted > 0)
    exposed = grid.factor[grid.exposure != 0]
    return {
        "features": grid.features,
        "names": [axis.names for axis in grid.axes],
        "image": _image(partial(draw_table, grid)),
        "size": grid.factor.size,
        "lowest": exposed.min() if exposed.size else math.nan,
        "highest": exposed.max() if exposed.size else math.nan,
        "factor": grid.factor.tolist(),
        "exposure": grid.exposure.tolist(),
        "observed": observed.tolist(),
        "ratio": ratio.tolist(),
    }


def _fixed(number: float, decimals: int) -> str:
    return "" if math.isnan(number) else f"{number:,.{decimals}f}"


def _amount(number: float) -> str:
    return _fixed(number, 0) if not 0 < number < 100 else f"{number:.3g}"


def page(title: str, base_rate: float, locator: Locator, review: Review) -> str:
    """Return the report. All text in it is escaped."""
    with needs_extra("A tariff's report"):
        import jinja2

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"fixed": _fixed, "amount": _amount}
    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    charts, gini = _diagnostics(review)
    return environment.from_string(template).render(
        title=title,
        base_rate=base_rate,
        inputs=locator.inputs,
        review=review,
        scores=review.scores.assign(gini=gini).to_dict("index"),
        charts=charts,
        sections=[_section(grid, review) for grid in locator.grids],
    )
