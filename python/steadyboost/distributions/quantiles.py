"""Inverts the distribution function of a mixture, for all rows at once."""

import numpy as np
from scipy import interpolate, special

from ..columns import Array
from .mixture import Mixture, Part
from .tweedie import Tweedie

_LOG_TINY = np.log(1e-300)
# Newton's method squares its error, so after a step this short a quantile is right to rounding.
_LAST_STEP = 1e-7
_MOST_STEPS = 200
# A table of quantiles starts with the first number of cells. The others serve where it is coarse.
_CELLS = (256, 2048, 16384)
_TABLE_ERROR = 1e-9


def quantiles(mixture: Mixture, level: Array) -> Array:
    """Return the least x ≥ 0 at which each row's distribution function reaches its level."""
    result = np.zeros(len(level))
    atom = mixture.tail(result, upper=False)
    result[(level == 1) & (mixture.zero < 1)] = np.inf
    inner = (level > atom) & (level < 1)
    if mixture.is_discrete:
        result[inner] = _search(mixture.take(inner), level[inner])
        return result
    # Near 1, only the upper tail has the digits to tell levels apart.
    for upper, rows in ((False, inner & (level <= 0.5)), (True, inner & (level > 0.5))):
        if rows.any():
            result[rows] = np.exp(_newton(mixture.take(rows), level[rows], atom[rows], upper))
    return result


def _bounds(mean: Array, variance: Array, level: Array) -> tuple[Array, Array]:
    """Return amounts that the quantile lies between, by Cantelli's inequality."""
    deviation, root_odds = np.sqrt(variance), np.sqrt(level / (1 - level))
    return np.maximum(mean - deviation / root_odds, 0), mean + deviation * root_odds


def _log_guess(mean: Array, variance: Array, level: Array, atom: Array) -> Array:
    """Return the log quantile if all but the mass at zero were lognormal."""
    log_variance = np.log(np.maximum((1 + variance / mean**2) * (1 - atom), 1))
    normal = special.ndtri(np.clip((level - atom) / (1 - atom), 1e-300, 1 - 1e-16))
    guess: Array = np.log(mean / (1 - atom)) - log_variance / 2 + np.sqrt(log_variance) * normal
    return guess


def _search(mixture: Mixture, level: Array) -> Array:
    """Stride from a guess in doubling steps until the level is passed, and then bisect."""
    mean, variance = mixture.moments()
    low, high = _bounds(mean, variance, level)
    low, high = np.maximum(np.floor(low) - 1, 0), np.ceil(high)
    probe = np.rint(np.exp(_log_guess(mean, variance, level, mixture.zero)))
    stride, rows = np.ceil(np.sqrt(variance) / 16), np.flatnonzero(high - low > 1)
    for _ in range(_MOST_STEPS):
        if not len(rows):
            break
        at = np.clip(probe[rows], low[rows] + 1, high[rows] - 1)
        is_enough = mixture.take(rows).tail(at, upper=False) >= level[rows]
        high[rows[is_enough]], low[rows[~is_enough]] = at[is_enough], at[~is_enough]
        gap = high[rows] - low[rows]
        probe[rows] = at + np.where(is_enough, -1, 1) * np.minimum(stride[rows], gap // 2)
        stride[rows] *= 2
        rows = rows[gap > 1]
    result: Array = high
    return result


def _newton(mixture: Mixture, level: Array, atom: Array, upper: bool) -> Array:
    """Solve for log x, against which the log of a tail is nearly straight. Bisect if that fails."""
    mean, variance = mixture.moments()
    with np.errstate(divide="ignore"):
        low, high = np.maximum(np.log(_bounds(mean, variance, level)), _LOG_TINY)
    log_x = np.clip(_log_guess(mean, variance, level, atom), low, high)
    log_target, sign = (np.log1p(-level), -1) if upper else (np.log(level - atom), 1)
    tolerance = np.maximum(_LAST_STEP * np.minimum(np.sqrt(variance) / mean, 1), 1e-14)
    rows, last_gap = np.arange(len(level)), np.full(len(level), np.inf)
    for count in range(_MOST_STEPS):
        at, rest = log_x[rows], mixture.take(rows)
        x = np.exp(at)
        tail = rest.tail(x, upper=upper) - (0 if upper else atom[rows])
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            log_tail = np.log(np.maximum(tail, 0))
            gap = sign * (log_tail - log_target[rows])
            step = -gap * np.exp(log_tail - rest.log_density(x) - at)
        low[rows[gap < 0]], high[rows[gap >= 0]] = at[gap < 0], at[gap >= 0]
        below, above = low[rows], high[rows]
        is_last = (np.abs(step) < tolerance[rows]) & (np.abs(gap) < np.sqrt(_LAST_STEP))
        is_sound = (at + step > below) & (at + step < above) & (np.abs(gap) < last_gap[rows] / 2)
        # The lower bound may be hundreds of powers of ten away, so approach it by degrees.
        middle = np.maximum((below + above) / 2, above - 2.0 ** min(count, 10))
        log_x[rows] = np.where(is_last | is_sound, at + step, middle)
        last_gap[rows] = np.where(is_sound, np.abs(gap), np.inf)
        rows = rows[~is_last & (above - below > 1e-14 * np.maximum(np.abs(at), 1))]
        if not len(rows):
            break
    # Quantiles too small for a float all end at the lower bound, and must not cross by rounding.
    return np.where(log_x < _LOG_TINY + 1e-9, _LOG_TINY, log_x)


def tabulated_quantiles(mixture: Mixture, level: float) -> Array:
    """Return the quantiles that a table can give faster than :func:`quantiles`, and NaN for others.

    Tweedie laws of one power differ, apart from their scale, only in their number of claims. So
    a spline through the quantiles at a grid of such numbers serves any number of rows. Each cell is
    checked against the true quantile at its middle.
    """
    result, law = np.full(len(mixture.zero), np.nan), mixture.parts[0].law
    if not (isinstance(law, Tweedie) and 0 < level < 1 and len(result) > 4 * _CELLS[0]):
        return result
    if np.ptp(law.shape) > 0:
        return result
    # With no more claims than the least, the quantile is 0. It rises as a power of the surplus.
    least, shape = -np.log(level), law.shape[0]
    surplus = law.claims() - least
    rows = np.flatnonzero((surplus > 1e-4 * least) & (mixture.zero == 0))
    for cells in _CELLS:
        if len(rows) <= 4 * cells:
            break
        place = np.log(surplus[rows])
        grid, step = np.linspace(place.min(), place.max() + 1e-3, 2 * cells + 1, retstep=True)
        ones = np.ones(len(grid))
        unit = Tweedie(ones, (1 + 1 / shape) / (least + np.exp(grid)), shape * ones)
        exact = np.log(quantiles(Mixture(0 * ones, (Part(ones, 0 * ones, unit),)), level * ones))
        spline = interpolate.make_interp_spline(grid[::2], exact[::2], k=5)
        is_coarse = np.abs(spline(grid[1::2]) - exact[1::2]) > _TABLE_ERROR
        is_coarse = np.convolve(is_coarse, [1, 1, 1], "same") > 0
        good = ~is_coarse[((place - grid[0]) / (2 * step)).astype(np.intp)]
        values = interpolate.PPoly.from_spline(spline)(place[good])
        result[rows[good]] = law.mean[rows[good]] * np.exp(values)
        rows = rows[~good]
    return result
