"""The law of each row's total and of sums of rows, and the fit of its spread out of fold.

A row's law is a `mixture` of parts from one family: `counts`, `gamma` or `tweedie`. A `shape` turns
a row's mean into that mixture. It is chosen by `fitting` and refined by `trees`, and `spread` holds
the result. `distribution` is what users see, on top of `quantiles` and `totals`.
"""

from .distribution import Distribution
from .held_out import HeldOut
from .laws import checked_law
from .spread import Spread, fit_spread

__all__ = ["Distribution", "HeldOut", "Spread", "checked_law", "fit_spread"]
