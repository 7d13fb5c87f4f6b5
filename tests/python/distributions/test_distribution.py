"""One battery of checks over every law, and the arguments that the methods take."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from law_cases import SHAPES, known
from scipy import integrate, stats

from steadyboost.distributions.counts import Counts

MEANS = np.array([0.03, 0.9, 4.75, 60])
every_law = pytest.mark.parametrize("name", SHAPES)


@every_law
def test_the_masses_and_the_density_add_up_to_the_cdf_and_the_moments(name):
    for mean in MEANS:
        law = known(name, [mean])
        if SHAPES[name].family == "counts":
            x = np.arange(law.ppf(1 - 1e-14)[0] + 1)
            mass = np.exp(law.logpdf(x))
            below = mass.cumsum()
        else:
            x, step = np.linspace(-70, np.log(law.ppf(1 - 1e-14)[0]), 12001, retstep=True)
            x = np.exp(x)
            mass = np.exp(law.logpdf(x)) * x * step
            below = np.exp(law.logpdf(0)) + integrate.cumulative_simpson(mass, initial=0)
        np.testing.assert_allclose(law.cdf(x), below, atol=1e-6)
        np.testing.assert_allclose(law.sf(x), 1 - below, atol=1e-6)
        assert mass @ x == pytest.approx(mean, rel=1e-7)
        assert mass @ x**2 - mean**2 == pytest.approx(law.var()[0], rel=1e-6)


@every_law
@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.floats(-25, 25), st.floats(-25, 25))
def test_a_quantile_is_the_least_amount_that_reaches_its_level(name, log_mean, logit):
    law = known(name, np.exp([log_mean, 0.5 * log_mean]))
    levels = np.sort([1 / (1 + np.exp(logit)), 0.01, 0.5, 0.5 + 1e-9, 0.99])[:, None]
    x = law.ppf(levels)
    assert (np.diff(x, axis=0, prepend=0) >= 0).all()
    if SHAPES[name].family == "counts":
        assert ((law.cdf(x) >= levels - 1e-15) & (law.cdf(x - 1) < levels)).all()
    else:
        np.testing.assert_allclose(law.cdf(x), np.maximum(levels, law.cdf(0)), rtol=1e-8)


@every_law
def test_draws_follow_the_law(name):
    law = known(name, MEANS)
    draws = law.rvs((20_000, 4), random_state=0)
    for x in law.ppf([[0.1], [0.5], [0.98]]):
        np.testing.assert_allclose((draws <= x).mean(axis=0), law.cdf(x), atol=0.012)
    np.testing.assert_array_equal(law.rvs(random_state=1), law.rvs(4, random_state=1))


def test_the_plain_laws_are_those_of_scipy():
    size, shape = np.exp(0.5) * MEANS**0.2, np.exp(0.7)
    for name, other in {
        "poisson": stats.poisson(MEANS),
        "negative_binomial": stats.nbinom(size, size / (size + MEANS)),
        "gamma": stats.gamma(shape, scale=MEANS / shape),
    }.items():
        law, x = known(name, MEANS), np.array([[1], [2.5], [70]])
        np.testing.assert_allclose(law.cdf(x), other.cdf(x), rtol=1e-11)
        log_density = other.logpdf if name == "gamma" else other.logpmf
        np.testing.assert_allclose(law.logpdf(x), log_density(x), rtol=1e-11)
        np.testing.assert_allclose(law.interval(0.9), other.interval(0.9), rtol=1e-11)
        np.testing.assert_allclose([law.median(), law.std()], [other.median(), other.std()])


@pytest.mark.parametrize("spread", [-1e-8, -1e-10, 1e-10, 1e-8])
def test_counts_pass_smoothly_through_the_poisson(spread):
    k = np.arange(12.0)
    law = Counts(np.full(12, 4.0), np.full(12, spread))
    np.testing.assert_allclose(law.tail(k, upper=False), stats.poisson.cdf(k, 4), atol=1e-8)
    np.testing.assert_allclose(law.log_density(k), stats.poisson.logpmf(k, 4), atol=1e-6)


def test_counts_can_have_any_variance_that_whole_numbers_allow():
    mean, variance = np.full(5, 4.75), np.array([0.01, 0.1875, 0.3, 4, 30])
    np.testing.assert_allclose(Counts.matching(mean, variance).variance(), variance.clip(0.1875))


@every_law
def test_the_ends_and_a_mean_of_zero(name):
    law = known(name, [0, 2])
    np.testing.assert_array_equal(law.ppf([[0], [1]]), [[0, 0], [0, np.inf]])
    np.testing.assert_array_equal(law.cdf([[-1], [np.inf], [1e300]]), [[0, 0], [1, 1], [1, 1]])
    np.testing.assert_array_equal(law.logpdf([[-1], [np.inf]]), np.full((2, 2), -np.inf))
    assert np.isnan(law.sf(np.nan)).all()
    surely = law.cdf(0), law.logpdf(0), law.logpdf(1), law.var(), law.ppf(0.99), law.rvs()
    assert [each[0] for each in surely] == [1, 0, -np.inf, 0, 0, 0]


@every_law
def test_no_rows_give_empty_results(name):
    law = known(name, [])
    results = law.mean(), law.std(), law.cdf(1), law.ppf(0.5), law.rvs(), law.total([]).ppf(0.5)
    assert {each.shape for each in results} == {(0,)}
    assert law.total().ppf(0.9) == 0


def test_amounts_may_come_in_any_column():
    law, x = known("gamma", MEANS), [1, 2, None, 4]
    expected = law.cdf(np.array(x, float))
    masked = np.ma.masked_equal([1, 2, 3, 4], 3)
    for column in (x, pd.Series(x, [9, 8, 7, 6], "Int32"), pl.Series(x), masked):
        np.testing.assert_array_equal(law.cdf(column), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda law: law.ppf(90), "q is 90.0, but must be from 0 to 1"),
        (lambda law: law.ppf(np.nan), "q is nan"),
        (lambda law: law.interval(-0.1), "confidence is -0.1"),
        (lambda law: law.ppf([0.1, 0.9]), r"does not fit 4 rows.*\[\[0.1\], \[0.9\]\]"),
        (lambda law: law.cdf("many"), "x must be numbers"),
        (lambda law: law.rvs(100), r"size is 100.*\(1000, 4\)"),
        (lambda law: law.total([1, 2]), "one label for each of 4 rows"),
        (lambda law: law.total(["a", None, "b", "b"]), "groups is missing at row 1"),
        (lambda law: law.total(correlation=2), "correlation is 2"),
        (lambda law: law.total(level_error=-1), "level_error is -1"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(known("gamma", MEANS))
