"""Reads XGBoost's own timers. Stock exports no C++ symbols, but both builds log these."""

import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout

import xgboost


def monitored(action: Callable[[], object]) -> dict[str, float]:
    """Return the seconds in each step. `action` must drop its boosters, which is when they log."""
    with redirect_stdout(io.StringIO()) as log, xgboost.config_context(verbosity=3):
        action()
    timers = re.findall(r"(\w+): \S+, \d+ calls @ (\d+)us", log.getvalue())
    return {name: int(microseconds) / 1e6 for name, microseconds in timers}
