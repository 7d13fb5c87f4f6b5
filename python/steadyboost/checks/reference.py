"""The power-variance family in plain float64 NumPy, as a judge of the C++ kernels.

Nothing here calls the library. ``power`` is 1 for Poisson, 2 for Gamma and between them for
Tweedie; a margin is the logarithm of the mean. Arguments broadcast against each other.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

Array = NDArray[np.float64]

__all__ = ["CURVATURES", "deviance", "gradient_pair", "loss", "metric", "terms"]

CURVATURES = ("bounded", "newton", "halley")


def _float64(values: ArrayLike) -> Array:
    return np.asarray(values, dtype=np.float64)


def terms(
    power: float, margin: ArrayLike, label: ArrayLike, weight: ArrayLike = 1.0
) -> tuple[Array, Array]:
    """Return ``A = w y mu^(1-p)`` and ``B = w mu^(2-p)``, whose difference is the gradient.

    Parameters
    ----------
    power : float
        From 1 to 2.
    margin : array-like
        The logarithm of each row's mean.
    label : array-like
        The observed values.
    weight : array-like, default=1.0
        The weight of each row.

    Returns
    -------
    a : ndarray
        The term that has the label in it.
    b : ndarray
        The other. The gradient is ``b - a``.
    """
    mean, weight = np.exp(_float64(margin)), _float64(weight)
    return weight * _float64(label) * mean ** (1 - power), weight * mean ** (2 - power)


def loss(power: float, margin: ArrayLike, label: ArrayLike, weight: ArrayLike = 1.0) -> Array:
    """Return each row's negative log-likelihood, less the terms that have no mean in them.

    Parameters
    ----------
    power : float
        From 1 to 2.
    margin : array-like
        The logarithm of each row's mean.
    label : array-like
        The observed values.
    weight : array-like, default=1.0
        The weight of each row.

    Returns
    -------
    ndarray
        The weighted losses.
    """
    margin, label = _float64(margin), _float64(label)
    theta = margin if power == 1 else np.exp((1 - power) * margin) / (1 - power)
    cumulant = margin if power == 2 else np.exp((2 - power) * margin) / (2 - power)
    return _float64(weight) * (cumulant - label * theta)


def deviance(power: float, margin: ArrayLike, label: ArrayLike) -> Array:
    """Return each row's deviance: twice its loss above that of predicting the label itself.

    Parameters
    ----------
    power : float
        From 1 to 2.
    margin : array-like
        The logarithm of each row's mean.
    label : array-like
        The observed values.

    Returns
    -------
    ndarray
        The deviances, without weights.
    """
    label = _float64(label)
    best = loss(power, np.log(np.where(label == 0, 1, label)), label)
    return 2 * (loss(power, margin, label) - np.where((label == 0) & (power < 2), 0, best))


def gradient_pair(
    power: float,
    margin: ArrayLike,
    label: ArrayLike,
    weight: ArrayLike = 1.0,
    curvature: str = "bounded",
) -> tuple[Array, Array]:
    """Return the gradient of `loss` with respect to the margin, and the chosen curvature.

    Parameters
    ----------
    power : float
        From 1 to 2.
    margin : array-like
        The logarithm of each row's mean.
    label : array-like
        The observed values.
    weight : array-like, default=1.0
        The weight of each row.
    curvature : {"bounded", "newton", "halley"}, default="bounded"
        The second-order term.

    Returns
    -------
    gradient : ndarray
        The first derivative.
    hessian : ndarray
        What the trees take for the second derivative.
    """
    a, b = terms(power, margin, label, weight)
    c = {"bounded": power / 3, "newton": power - 1, "halley": 1 / 2}[curvature]
    return b - a, c * a + (1 - c) * b


def metric(name: str, mean: ArrayLike, label: ArrayLike, weight: ArrayLike | None = None) -> float:
    """Return one of XGBoost's Poisson, Tweedie or Gamma metrics, by its ``eval_metric`` name.

    Parameters
    ----------
    name : str
        The metric, such as ``"gamma-deviance"`` or ``"tweedie-nloglik@1.5"``.
    mean : array-like
        The predictions, which are not margins.
    label : array-like
        The observed values.
    weight : array-like of shape (n_rows,), optional
        The weight of each row.

    Returns
    -------
    float
        The weighted mean over the rows, averaged over any targets.

    Raises
    ------
    ValueError
        If the metric is not of this family.
    """
    margin, label = np.log(_float64(mean)), _float64(label)
    match name.split("@"):
        case ["poisson-nloglik"]:
            rows = loss(1, margin, label) + gammaln(label + 1)
        case ["tweedie-nloglik", power]:
            rows = loss(float(power), margin, label)
        case ["gamma-nloglik"]:
            rows = loss(2, margin, label)
        case ["poisson-deviance"]:
            rows = deviance(1, margin, label)
        case ["tweedie-deviance", power]:
            rows = deviance(float(power), margin, label)
        case ["gamma-deviance"]:
            rows = deviance(2, margin, label)
        case _:
            raise ValueError(f"There is no reference for the metric {name!r}.")
    weights = None if weight is None else _float64(weight)
    return float(np.average(rows, axis=0, weights=weights).mean())
