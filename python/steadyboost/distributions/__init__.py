"""The law of each row's total and of sums of rows, and the fit of its spread out of fold.

A row's law is a `mixture` of parts from one family: `counts`, `gamma` or `tweedie`. A `shape` turns
a row's mean into that mixture. From the `held_out` rows, `choice` and `fitting` find a shape,
`trees` refine it, and `spread` holds and saves the result. `distribution` is what users see, on top
of `quantiles` and `totals`.
"""

from .distribution import Distribution
from .held_out import HeldOut
from .laws import checked_law
from .spread import Spread, fit_spread

__all__ = ["Distribution", "HeldOut", "Spread", "checked_law", "fit_spread"]
