"""The Tweedie law against sums in 30 digits, and against another package."""

import tracemalloc

import mpmath
import numpy as np
import pytest
import tweedie

from steadyboost.distributions import Distribution
from steadyboost.distributions.mixture import Mixture, Part
from steadyboost.distributions.tweedie import Tweedie


def distribution(claims, power, mean=1.0):
    claims, mean = np.broadcast_arrays(np.atleast_1d(claims).astype(float), mean)
    law = Tweedie(mean, 1 / (claims * (2 - power)), 0 * mean + (2 - power) / (power - 1))
    return Distribution(Mixture(0 * mean, (Part(1 + 0 * mean, 0 * mean, law),)), mean, 0.0)


def lower_gamma(shape, x):
    """Return P(shape, x). Near x = shape, mpmath's own gives up on large shapes."""
    if abs(x - shape) > 14 * mpmath.sqrt(shape) + 100:
        return int(x > shape)
    kummer = mpmath.hyp1f1(1, shape + 1, x, maxterms=10**6)
    return kummer * mpmath.exp(shape * mpmath.log(x) - x - mpmath.loggamma(shape + 1))


@mpmath.workdps(30)
def reference(x, claims, power):
    """Return the distribution function and the log density, from every number of claims."""
    x, claims, power = map(mpmath.mpf, (x, claims, power))
    shape, reach = (2 - power) / (power - 1), 9 * mpmath.sqrt(claims) + 25
    scaled, cdf, density = x * claims * shape, mpmath.exp(-claims), 0
    for n in range(max(1, int(claims - reach)), int(claims + reach)):
        log_chance = n * mpmath.log(claims) - claims - mpmath.loggamma(n + 1)
        cdf += mpmath.exp(log_chance) * lower_gamma(n * shape, scaled)
        log_gamma = n * shape * mpmath.log(scaled) - scaled - mpmath.loggamma(n * shape)
        density += mpmath.exp(log_chance + log_gamma) / x
    return float(cdf), float(mpmath.log(density))


@pytest.mark.parametrize("claims", [1e-4, 0.3, 8, 100, 2000])
@pytest.mark.parametrize("power", [1.001, 1.02, 1.5, 1.98, 1.999])
def test_it_is_right_from_rare_claims_to_thousands(power, claims):
    law, atom = distribution(claims, power), np.exp(-claims)
    # The reference takes a second for each amount once there are thousands of claims.
    for share in [0.02 if power < 1.4 else 0.9] if claims > 1000 else [0.02, 0.45, 0.9999]:
        x = max(law.ppf(atom + (1 - atom) * share)[0], 1e-200)
        cdf, log_density = reference(x, claims, power)
        assert law.cdf(x) == pytest.approx(cdf, abs=1e-11)
        assert law.sf(x) == pytest.approx(1 - cdf, abs=1e-11)
        assert law.logpdf(x) == pytest.approx(log_density, abs=1e-8)
        assert x == 1e-200 or cdf == pytest.approx(atom + (1 - atom) * share, abs=1e-10)


def test_it_agrees_with_the_package_tweedie():
    x, other = np.array([0, 0.3, 2, 9]), tweedie.tweedie(p=1.4, mu=2.0, phi=1.5)
    law = distribution(2**0.6 / (1.5 * 0.6), 1.4, 2.0)
    np.testing.assert_allclose(law.cdf(x), other.cdf(x), rtol=1e-9)
    np.testing.assert_allclose(law.logpdf(x), other.logpdf(x), rtol=1e-9)
    assert law.var() == pytest.approx(1.5 * 2**1.4)


def test_a_far_tail_keeps_its_digits():
    law = distribution(2.0, 1.5)
    x = law.ppf(1 - 1e-15)[0] * np.linspace(3, 4, 4001)
    assert law.sf(x[0]) < 1e-40
    assert np.trapezoid(np.exp(law.logpdf(x)), x) == pytest.approx(law.sf(x[0])[0], rel=1e-4, abs=0)


@pytest.mark.parametrize("level", [0.05, 0.99])
@pytest.mark.parametrize("power", [1.02, 1.5, 1.98])
def test_quantiles_of_many_rows_are_those_of_a_few(power, level):
    claims = np.exp(np.random.default_rng(0).uniform(-6, 6, 9000))
    many = distribution(claims, power, 3 * claims).ppf(level)[:400]
    few = distribution(claims[:400], power, 3 * claims[:400]).ppf(level)
    np.testing.assert_allclose(many, few, rtol=1e-8)
    assert (many != few).any()  # The table was used.


def test_memory_does_not_grow_with_the_terms():
    law = distribution(np.full(8000, 5000), 1.05)  # Each row has about 90 terms.
    tracemalloc.start()
    law.cdf(1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15e6
