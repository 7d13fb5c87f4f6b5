"""Draws the table of a `StepLog`."""

from typing import TYPE_CHECKING

from matplotlib import pyplot, ticker
from matplotlib.figure import Figure

if TYPE_CHECKING:
    import pandas as pd

_TITLES = {
    "loss": "Training loss",
    "delta": "Newton decrement (delta)",
    "alpha": "Factor applied (alpha)",
    "cubic_constant": "Cubic constant",
    "cosine": "Cosine to the full Newton step",
    "trials": "Trials",
}
# A positive column whose largest value is more than this many times its least gets a log scale.
_WIDE_RANGE = 20


def plot_steps(frame: "pd.DataFrame") -> Figure:
    """Draw each column against the round, in a panel of its own."""
    figure = pyplot.figure(figsize=(9, 6.5), layout="constrained")
    for position, (name, values) in enumerate(frame.items(), 1):
        axes = figure.add_subplot(3, 2, position, title=_TITLES[name], xlabel="Round")
        axes.plot(values, marker=".", markersize=3, linewidth=1)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
        if name == "trials":
            axes.yaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
        elif name == "alpha":
            axes.set_ylim(-0.05, 1.05)
        elif 0 < _WIDE_RANGE * values.min() < values.max():
            axes.set_yscale("log")
    return figure
