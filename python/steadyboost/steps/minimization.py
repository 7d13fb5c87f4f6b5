"""Affine-invariant cubic Newton (AICN) for any smooth convex function."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg, sparse
from scipy.optimize import OptimizeResult

from .. import _native

_Array = NDArray[np.float64]

_MESSAGES = (
    "The Newton decrement is at most `tol`.",
    "Took `maxiter` steps.",
    "The Hessian is not positive definite. For a convex function, set `hessian_ridge`.",
    "The function or a derivative is not finite. With `aicn`, try a larger `cubic_constant`.",
    "No step lowers the function as the derivatives predict. Check `jac` and `hess`.",
    "`callback` raised StopIteration.",
)
_CONVERGED, _TOO_MANY_STEPS, _NOT_CONVEX, _NOT_FINITE, _NO_DESCENT, _STOPPED = range(6)
# A change of less than this share of the function's value may be rounding alone.
_ROUNDING = 1e-13


class _Function:
    """The user's callables, with their shapes checked and their calls counted."""

    def __init__(
        self,
        fun: Callable[..., Any],
        jac: Callable[..., Any],
        hess: Callable[..., Any],
        args: tuple[Any, ...],
    ) -> None:
        self._fun, self._jac, self._hess, self._args = fun, jac, hess, args
        self.values = self.derivatives = 0
        self._last: tuple[_Array, float] | None = None

    def value(self, x: _Array) -> float:
        # The accepted trial is also the next point.
        if self._last is None or not np.array_equal(x, self._last[0]):
            self.values += 1
            self._last = x, np.asarray(self._fun(x.copy(), *self._args), dtype=float).item()
        return self._last[1]

    def change(self, x: _Array, value: float, step: _Array, factor: float) -> float:
        return self.value(x + factor * step) - value

    def slopes(self, x: _Array) -> tuple[_Array, _Array]:
        self.derivatives += 1
        grad = np.atleast_1d(np.asarray(self._jac(x.copy(), *self._args), dtype=float))
        hess = self._hess(x.copy(), *self._args)
        hess = np.atleast_1d(np.asarray(hess.toarray() if sparse.issparse(hess) else hess, float))
        if grad.shape != x.shape:
            raise ValueError(f"`jac` returned the shape {grad.shape}, but `x0` has {x.shape}.")
        if hess.shape not in (x.shape, x.shape * 2):
            raise ValueError(
                f"`hess` returned the shape {hess.shape}. It must be {x.shape * 2}, or {x.shape} "
                "for a diagonal."
            )
        return grad, hess


def _newton_step(grad: _Array, hess: _Array, ridge: float) -> _Array | None:
    matrix = np.diag(hess + ridge) if hess.ndim == 1 else hess + ridge * np.eye(len(grad))
    try:
        return -np.asarray(linalg.cho_solve(linalg.cho_factor(matrix), grad))
    except linalg.LinAlgError:
        return None


def _coordinate_step(grad: _Array, hess: _Array, ridge: float) -> _Array | None:
    diagonal = (hess if hess.ndim == 1 else hess.diagonal()) + ridge
    if diagonal.min() <= 0:
        return None
    best = np.argmax(grad**2 / diagonal)
    step = np.zeros_like(grad)
    step[best] = -grad[best] / diagonal[best]
    return step


_METHODS = {"newton": _newton_step, "coordinate": _coordinate_step}


def minimize(
    fun: Callable[..., Any],
    x0: ArrayLike,
    args: tuple[Any, ...] = (),
    method: Literal["newton", "coordinate"] = "newton",
    *,
    jac: Callable[..., Any],
    hess: Callable[..., Any],
    step_control: Literal["ada_aicn", "aicn"] = "ada_aicn",
    cubic_constant: float = 10.0,
    hessian_ridge: float = 0.0,
    tol: float = 1e-8,
    maxiter: int | None = None,
    callback: Callable[[OptimizeResult], object] | None = None,
) -> OptimizeResult:
    """Minimise a smooth convex function by Newton steps, damped by the rule that damps the trees.

    A step ``f`` with the decrement ``delta = sqrt(-g @ f)`` is scaled by
    ``2 / (1 + sqrt(1 + 2 * C * delta))``.

    Parameters
    ----------
    fun : callable
        Returns the value of the function, when called as ``fun(x, *args)``.
    x0 : array-like of shape (n,)
        The starting point.
    args : tuple, default=()
        Further arguments of `fun`, `jac` and `hess`.
    method : {"newton", "coordinate"}, default="newton"
        The full Newton step, or the one along the coordinate with the largest ``g**2 / h``.
    jac : callable
        Returns the gradient, from the same arguments as `fun`.
    hess : callable
        Returns the Hessian or its diagonal, likewise. The Hessian is handled as a dense matrix.
    step_control : {"ada_aicn", "aicn"}, default="ada_aicn"
        Adapt C so that each step lowers the function, or keep it fixed.
    cubic_constant : float, default=10.0
        C, or its first value.
    hessian_ridge : float, default=0.0
        Added to the Hessian's diagonal, for points where it is singular.
    tol : float, default=1e-8
        Stop once ``delta`` is at most this. For the full step, the function is then about
        ``tol**2 / 2`` above its minimum.
    maxiter : int, optional
        The most steps to take: by default 1,000, times n for coordinate steps.
    callback : callable, optional
        Called after each step with an ``OptimizeResult`` that has ``x``, ``fun``, ``nit``,
        ``alpha`` and ``delta``. It may raise ``StopIteration``.

    Returns
    -------
    scipy.optimize.OptimizeResult
        With ``x``, ``fun``, ``jac``, ``success``, ``status``, ``message``, ``nit``, ``nfev``,
        ``njev``, ``nhev``, and the ``cubic_constant`` that another step would start from.

    Raises
    ------
    ValueError
        If an argument is out of range, or a derivative has the wrong shape. A run that does not
        converge raises nothing, and returns ``success=False``.

    Examples
    --------
    >>> steadyboost.minimize(lambda x: np.cosh(x).sum(), [3.0], jac=np.sinh, hess=np.cosh).success
    True
    """
    if method not in _METHODS:
        raise ValueError(f"`method` must be 'newton' or 'coordinate'. Got {method!r}.")
    if step_control not in ("ada_aicn", "aicn"):
        raise ValueError(f"`step_control` must be 'ada_aicn' or 'aicn'. Got {step_control!r}.")
    if not 0 < cubic_constant < np.inf:
        raise ValueError(f"`cubic_constant` must be finite and above 0. Got {cubic_constant}.")
    for name, number in (("hessian_ridge", hessian_ridge), ("tol", tol), ("maxiter", maxiter or 0)):
        if not 0 <= number < np.inf:
            raise ValueError(f"`{name}` must be finite and at least 0. Got {number}.")
    x = np.array(x0, dtype=float, ndmin=1)
    if x.ndim != 1 or x.size == 0 or not np.isfinite(x).all():
        raise ValueError(f"`x0` must be a vector of finite numbers. Got {x0!r}.")
    if maxiter is None:
        maxiter = 1000 * (len(x) if method == "coordinate" else 1)

    function = _Function(fun, jac, hess, args if isinstance(args, tuple) else (args,))
    value, steps = function.value(x), 0
    status: int | None = None
    while True:
        grad, curvature = function.slopes(x)
        if not (np.isfinite(value) and np.isfinite(grad).all() and np.isfinite(curvature).all()):
            status = _NOT_FINITE
        if status is not None:
            break
        step = _METHODS[method](grad, curvature, hessian_ridge)
        if step is None:
            # A convex function is least where its gradient vanishes, however flat it is there.
            status = _NOT_CONVEX if grad.any() or curvature.any() else _CONVERGED
            break
        slope = float(grad @ step)
        delta = abs(slope) ** 0.5
        if delta <= tol or steps >= maxiter:
            status = _CONVERGED if delta <= tol else _TOO_MANY_STEPS
            break

        if step_control == "aicn":
            alpha = _native.damping(cubic_constant, delta)
        else:
            change = partial(function.change, x, value, step)
            alpha, adapted, passed = _native.adapt(
                cubic_constant, slope, _ROUNDING * abs(value), change
            )
            if not passed:
                status = _NO_DESCENT
                break
            cubic_constant = adapted
        x, steps = x + alpha * step, steps + 1
        value = function.value(x)
        try:
            if callback:
                callback(OptimizeResult(x=x.copy(), fun=value, nit=steps, alpha=alpha, delta=delta))
        except StopIteration:
            status = _STOPPED

    return OptimizeResult(
        x=x,
        fun=value,
        jac=grad,
        success=status == _CONVERGED,
        status=status,
        message=_MESSAGES[status],
        nit=steps,
        nfev=function.values,
        njev=function.derivatives,
        nhev=function.derivatives,
        cubic_constant=cubic_constant,
    )
