import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.special import expit

from steadyboost import minimize

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(200, 4)), RNG.random(200) < 0.3


def loss(w, x=X):
    return np.sum(np.logaddexp(0, x @ w) - Y * (x @ w))


def gradient(w, x=X):
    return x.T @ (expit(x @ w) - Y)


def hessian(w, x=X):
    return x.T * (expit(x @ w) * expit(-x @ w)) @ x


def solve(start=(3, -3, 3, -3), args=(), **options):
    steps = []
    options = {"jac": gradient, "hess": hessian, "callback": steps.append} | options
    return minimize(loss, start, args, **options), steps


@pytest.mark.parametrize("method", ["newton", "coordinate"])
@pytest.mark.parametrize("step_control", ["aicn", "ada_aicn"])
def test_it_finds_the_minimum_that_scipy_finds(method, step_control):
    result, steps = solve(method=method, step_control=step_control)
    expected = optimize.minimize(loss, np.zeros(4), jac=gradient, tol=1e-9)
    assert isinstance(result, optimize.OptimizeResult)
    assert (result.success, result.nit, result.njev) == (True, len(steps), len(steps) + 1)
    np.testing.assert_allclose(result.x, expected.x, atol=1e-7)
    assert result.fun == loss(result.x)
    np.testing.assert_array_equal(result.jac, gradient(result.x))


@pytest.mark.parametrize("method", ["newton", "coordinate"])
def test_a_fixed_constant_takes_the_published_step(method):
    start = np.array([1.0, -2, 0, 1])
    g, h = gradient(start), hessian(start) + 0.5 * np.eye(4)
    step = -np.linalg.solve(h, g)
    if method == "coordinate":
        step = -g / h.diagonal() * (np.arange(4) == np.argmax(g**2 / h.diagonal()))
    options = {"step_control": "aicn", "cubic_constant": 3, "hessian_ridge": 0.5, "maxiter": 1}
    result, _ = solve(start, method=method, **options)
    np.testing.assert_allclose(
        result.x, start + 2 / (1 + np.sqrt(1 + 6 * np.sqrt(-g @ step))) * step
    )
    assert (result.success, result.status, result.nfev) == (False, 1, 2)


def test_each_adaptive_step_falls_as_far_as_the_cubic_model():
    start = np.full(4, 30.0)
    result, steps = solve(start, cubic_constant=1e-3)
    before = [loss(start), *(step.fun for step in steps)]
    assert result.success
    assert result.nfev > result.nit + 1
    for value, step in zip(before, steps, strict=False):
        assert step.fun <= value + step.alpha * (step.alpha - 4) * step.delta**2 / 6 + 1e-10


def test_newton_steps_are_affine_invariant():
    mix, start = RNG.normal(size=(4, 4)) * [1, 10, 100, 0.01], np.ones(4)
    _, plain = solve(mix @ start)
    _, mixed = solve(start, (X @ mix,))
    np.testing.assert_allclose([s.fun for s in mixed[:8]], [s.fun for s in plain[:8]], rtol=1e-6)


@pytest.mark.parametrize(
    "form", [np.cosh, lambda x: np.diag(np.cosh(x)), lambda x: sparse.diags_array(np.cosh(x))]
)
@pytest.mark.parametrize("start", [3, [3, -2], np.float32([1, 2])], ids=str)
def test_inputs_as_people_hold_them(form, start):
    result = minimize(lambda x: np.cosh(x).sum(), start, jac=np.sinh, hess=form)
    np.testing.assert_allclose(result.x, np.zeros(np.size(start)), atol=1e-8)


def test_a_step_out_of_the_domain_is_shortened():
    def barrier(x):
        return x[0] - np.log(x[0]) if x[0] > 0 else np.nan

    problem = {"jac": lambda x: 1 - 1 / x, "hess": lambda x: x**-2, "cubic_constant": 1e-6}
    assert minimize(barrier, [50], **problem).x == pytest.approx(1)
    assert "not finite" in minimize(barrier, [50], step_control="aicn", **problem).message


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hess": lambda w: -hessian(w)}, "not positive definite"),
        ({"hess": lambda w: np.zeros(4), "method": "coordinate"}, "hessian_ridge"),
        ({"jac": lambda w: -gradient(w)}, "Check `jac`"),
        ({"jac": lambda w: np.nan * w}, "not finite"),
        ({"callback": lambda _: next(iter(()))}, "StopIteration"),
    ],
)
def test_failure_says_why(options, message):
    result, _ = solve(**options)
    assert not result.success
    assert message in result.message


@pytest.mark.parametrize(
    "options",
    [
        *({"method": "BFGS"}, {"step_control": "guard"}, {"cubic_constant": 0}),
        *({"hessian_ridge": -1}, {"tol": np.nan}, {"maxiter": -1}),
        *({"jac": lambda w: w[:2]}, {"hess": lambda w: np.eye(3)}),
    ],
)
def test_a_bad_argument_is_named(options):
    with pytest.raises(ValueError, match=f"`{next(iter(options))}`"):
        solve(**options)


@pytest.mark.parametrize("start", [[], [[1, 2]], [np.nan] * 4])
def test_a_bad_start_is_refused(start):
    with pytest.raises(ValueError, match="`x0`"):
        solve(start)


def test_the_coordinate_that_gains_most_moves_and_not_the_steepest():
    scale = np.array([100, 1])
    problem = {"jac": lambda x: scale * x, "hess": lambda _: scale, "maxiter": 1}
    result = minimize(lambda x: scale @ x**2 / 2, [0.1, 2], method="coordinate", **problem)
    assert result.x[0] == 0.1
    assert result.x[1] < 2


def test_a_run_goes_on_from_the_constant_that_it_returns():
    half, _ = solve(maxiter=2)
    assert half.cubic_constant != 10
    resumed, _ = solve(half.x, cubic_constant=half.cubic_constant, maxiter=2)
    np.testing.assert_array_equal(resumed.x, solve(maxiter=4)[0].x)
