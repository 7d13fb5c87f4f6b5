"""The time that a distribution's methods take, beside the package `tweedie`."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import tweedie

from steadyboost.distributions import Distribution, Spread
from steadyboost.distributions.shape import POWERS, Shape

HEADER = ("Law", "`ppf`, s", "`cdf`, s", "`total`, s", "Peak of `ppf`, MB", "Speed-up on `tweedie`")
_LEVEL = 0.99
_PEER_ROWS = 100


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _distribution(name: str, shape: Shape, mean: np.ndarray) -> Distribution:
    spread = Spread(name, shape, (0.0, 0.0), {}, 0.0)
    return spread.distribution(mean, np.ones(len(mean)), np.empty((len(mean), 0)))


def _timed(distribution: Distribution) -> tuple[float, list[str]]:
    mean = distribution.mean()
    calls = partial(distribution.ppf, _LEVEL), partial(distribution.cdf, 1.1 * mean)
    times = [*map(_seconds, calls), _seconds(lambda: distribution.total().ppf(_LEVEL))]
    tracemalloc.start()
    distribution.ppf(_LEVEL)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return times[0], [*(f"{each:.2g}" for each in times), f"{peak / 1e6:.0f}"]


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each law, over a million rows with lognormal means."""
    mean = np.random.default_rng(0).lognormal(0, 0.7, 2000 if quick else 1_000_000)
    cases = [(1.5, 0.1), (1.5, 5), (1.5, 1000), (1.05, 5), (1.95, 5)]
    for power, claims in cases[: 1 if quick else None]:
        dispersion, place = 1 / (claims * (2 - power)), (power - POWERS[0]) / (POWERS[1] - power)
        line = np.array([np.log(dispersion), power - 2, 0, 0])
        shape = Shape("tweedie", line, power=np.log([place]))
        seconds, cells = _timed(_distribution("tweedie", shape, mean))
        few = mean[: 2 if quick else _PEER_ROWS]
        theirs = _seconds(partial(tweedie.tweedie(p=power, mu=few, phi=dispersion).ppf, _LEVEL))
        speed_up = theirs / len(few) / (seconds / len(mean))
        yield f"Tweedie {power}, {claims:g} claims", *cells, f"{speed_up:,.0f}"

    line = np.array([-0.5, 0, 0, 0])
    parts = np.array([[0, -1.5, -5], [-0.5, 0.5, 4], [-1, 0, 0.5]])
    for name, shape in {
        "negative_binomial": Shape("counts", line),
        "count_mixture": Shape("counts", line, np.empty(0), *parts),
        "gamma_mixture": Shape("gamma", line, line, *parts),
    }.items():
        yield f"`{name}`", *_timed(_distribution(name, shape, 5 * mean))[1], ""
