"""Chooses a law: fits the plain ones, and adds to them whatever pays its price."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special, stats

from .fitting import LEAST_ERROR, Evidence, Fit, climb
from .shape import POWERS, Shape

_MOST_PARTS = 4
# A mixture has a part for at most every so many positive totals.
_ROWS_FOR_A_PART = 40
# Half of all Poisson counts lie between their quartiles. If more do, narrow parts are tried.
_SHARE_IF_NARROW = 0.505


def _plain(evidence: Evidence, name: str, family: str, *, extra_zeros: bool = False) -> Fit:
    """Fit one part. Its start is also the middle of its prior.

    The level comes from the rows' mean absolute error. The slopes are those of a Tweedie of power
    1.5 where there are zeros to explain, and make the variance grow as the exposure does.
    """
    total, weight, rows = evidence
    # One more zero and one more positive total keep the share away from its ends.
    positive = (weight @ (total > 0) + 1) / (len(total) + 2)
    error, size = np.abs(total - rows.mean), rows.mean
    if family == "gamma" and extra_zeros and total.any():
        error, size = (total > 0) * np.abs(total - size / positive), (total > 0) * size / positive
    spread: Any = 2 * float(weight @ error / (weight @ size)) ** 2
    if family == "counts":
        spread = min(spread, 1)
    elif family == "tweedie":
        spread = spread if total.all() else -2 / np.log1p(-positive)
    rate_slope = -0.5 if family == "tweedie" else 0
    exposure_slope = -positive if extra_zeros and family == "gamma" else -1
    shape = Shape(
        family, np.array([np.log(spread + LEAST_ERROR**2), rate_slope, 0, exposure_slope])
    )
    if family == "tweedie":
        shape = replace(shape, power=special.logit([(1.5 - POWERS[0]) / np.ptp(POWERS)]))
    if extra_zeros:
        zeros = (1 - positive) / (3 if family == "counts" else 1)
        shape = replace(shape, nonzero=np.array([np.log(-np.log(zeros)), 0.5, 0, 1]))
    return climb(evidence, name, shape, shape)


def _with_one_more_part(evidence: Evidence, fit: Fit, *, narrow: bool = False) -> Fit:
    """Split a rarer and wider part off the last. If `narrow`, the others become narrow."""
    shape = fit.shape
    start = replace(
        shape,
        logits=np.r_[shape.logits, shape.logits[-1] - 2.5],
        locations=np.r_[shape.locations, shape.locations[-1] + 1],
        widths=np.r_[shape.widths[:-1], shape.widths[-1] - 0.3, shape.widths[-1] + 0.7],
    )
    # The last part is never narrow, so that no count is impossible.
    if narrow or len(shape.narrowing):
        start = replace(start, narrowing=np.r_[shape.narrowing, -0.5])
    if narrow:
        # A spread that has shrunk to nothing would have no slope to grow along.
        least = -np.log(4 + 4 * np.median(evidence.rows.mean))
        start = replace(start, spread=np.r_[max(shape.spread[0], least), shape.spread[1:]])
    zeros = {name: 0 * getattr(start, name) for name in ("logits", "locations", "widths")}
    usual = replace(fit.usual, narrowing=0 * start.narrowing, **zeros)
    name = "count_mixture" if shape.family == "counts" else "gamma_mixture"
    return climb(evidence, name, start, usual)


def _grown(evidence: Evidence, fit: Fit) -> Fit:
    """Add parts for as long as each pays its price."""
    most = min(_MOST_PARTS, int(np.count_nonzero(evidence.total)) // _ROWS_FOR_A_PART)
    while len(fit.shape.logits) < most:
        if not (larger := _with_one_more_part(evidence, fit)).merit > fit.merit:
            break
        fit = larger
    return fit


def _seem_narrow(evidence: Evidence) -> bool:
    """Return whether the counts lie nearer their means than a Poisson's would."""
    total, weight, rows = evidence
    before, after = stats.poisson.cdf([total - 1, total], rows.mean)
    overlap = np.maximum(np.minimum(after, 0.75) - np.maximum(before, 0.25), 0)
    return bool(
        weight @ (overlap / np.maximum(after - before, 1e-300)) > _SHARE_IF_NARROW * len(total)
    )


def _count_fits(evidence: Evidence) -> Iterator[Fit]:
    """Yield a negative binomial, and the best mixture that grows from it."""
    total, weight, rows = evidence
    yield (best := _plain(evidence, "negative_binomial", "counts"))
    # Extra zeros are tried if there are more zeros than expected, by a standard deviation.
    chance = np.exp(best.shape.mixture(rows).log_density(0 * total))
    if weight @ ((total == 0) - chance) > np.sqrt(weight @ (chance * (1 - chance))):
        best = max(best, _plain(evidence, "count_mixture", "counts", extra_zeros=True), key=_merit)
    if np.count_nonzero(total) >= _ROWS_FOR_A_PART and _seem_narrow(evidence):
        best = max(best, _with_one_more_part(evidence, best, narrow=True), key=_merit)
    yield _grown(evidence, best)


def _merit(fit: Fit) -> float:
    return fit.merit


def best_fit(evidence: Evidence, laws: tuple[str, ...]) -> Fit:
    """Return the best of some laws. A mixture of one part goes by its plain name, if allowed."""
    fits: list[Fit] = []
    if "poisson" in laws:
        fits.append(climb(evidence, "poisson", Shape("counts"), Shape("counts")))
    if "tweedie" in laws:
        fits.append(_plain(evidence, "tweedie", "tweedie"))
    if "count_mixture" in laws:
        fits.extend(_count_fits(evidence))
    elif "negative_binomial" in laws:
        fits.append(_plain(evidence, "negative_binomial", "counts"))
    if "gamma_mixture" in laws:
        has_zeros = not evidence.total.all()
        name = "gamma_mixture" if has_zeros else "gamma"
        fits.append(_grown(evidence, _plain(evidence, name, "gamma", extra_zeros=has_zeros)))
    elif "gamma" in laws:
        fits.append(_plain(evidence, "gamma", "gamma"))
    best = max(fits, key=_merit)
    return best if best.name in laws else best._replace(name=laws[-1])
