"""The law of a sum of rows, against sums of their draws."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from law_cases import SHAPES, known
from scipy import stats

every_law = pytest.mark.parametrize("name", SHAPES)


def means(n_rows):
    return np.exp(np.random.default_rng(0).normal(0, 0.7, n_rows))


@every_law
@pytest.mark.parametrize("n_rows", [3, 100])
def test_a_total_is_near_the_sum_of_independent_draws(name, n_rows):
    rows = known(name, means(n_rows))
    total, sums = rows.total(), rows.rvs((10_000, n_rows), random_state=0).sum(axis=1)
    assert total.mean() == pytest.approx(rows.mean().sum(), rel=1e-14)
    assert total.var() == pytest.approx(rows.var().sum(), rel=1e-9)
    levels = np.array([0.025, 0.25, 0.5, 0.9, 0.99])
    x = total.ppf(levels)
    errors = total.cdf(x) - (sums <= x[:, None]).mean(axis=1)
    assert (np.abs(errors) < [0.015, 0.03, 0.03, 0.015, 0.005]).all()


@every_law
def test_a_group_of_one_row_keeps_its_law(name):
    rows = known(name, [0, *means(5)], level_error=0.2)
    alone = rows.total(np.arange(6), correlation=0.5)
    x = rows.ppf([[0.3], [0.999]])
    np.testing.assert_allclose(alone.cdf(x), rows.cdf(x), rtol=1e-6)


@pytest.mark.parametrize("name", ["tweedie", "gamma_mixture", "poisson"])
def test_the_chance_of_nothing_is_exact(name):
    rows = known(name, means(6))
    assert rows.total().logpdf(0) == pytest.approx(rows.logpdf(0).sum())


@every_law
def test_sums_of_mostly_zeros_keep_all_their_mass(name):
    rows = known(name, 0.05 * means(300))
    totals, nothing = rows.total(np.arange(300) // 3), rows.cdf(0).reshape(-1, 3).prod(axis=1)
    np.testing.assert_allclose(totals.cdf(1e6), 1)
    np.testing.assert_allclose(totals.cdf(0), nothing, atol=0.005)


def test_poisson_counts_add_up_to_a_poisson():
    rows = known("poisson", means(500))
    levels = [0.01, 0.5, 0.999]
    np.testing.assert_array_equal(
        rows.total().ppf(levels), stats.poisson.ppf(levels, sum(rows.mean()))
    )


@every_law
def test_dependence_adds_its_covariances(name):
    rows = known(name, means(30), level_error=0.1)
    mean, std = rows.mean(), rows.std()
    covariance = 0.01 * np.outer(mean, mean) + 0.2 * np.outer(std, std)
    np.fill_diagonal(covariance, std**2)
    assert rows.total(correlation=0.2).var() == pytest.approx(covariance.sum())
    assert rows.total(level_error=0).var() == pytest.approx(np.sum(std**2))
    assert rows.total(np.arange(30) % 4).total().var() == pytest.approx(rows.total().var())


@pytest.mark.parametrize(
    "groups",
    [
        ["b", "a", "c", "b"],
        np.array([7, -1, 30, 7]),
        pl.Series(["b", "a", "c", "b"], dtype=pl.Categorical),
        pd.Series(pd.Categorical(["b", "a", "c", "b"], ["c", "z", "b", "a"]), [3, 2, 1, 0]),
        pd.to_datetime(["2024-02-01", "2024-01-01", "2024-03-01", "2024-02-01"]),
    ],
)
def test_totals_are_in_the_sorted_order_of_the_groups(groups):
    totals = known("gamma", [1, 2, 4, 8]).total(groups)
    np.testing.assert_array_equal(totals.mean(), [2, 9, 4])
    assert list(totals.groups) == sorted(set(groups))


def test_the_correlation_within_groups_is_found():
    rng, group = np.random.default_rng(0), np.arange(12_000) // 6
    # Counts around a shared factor have the variance 10 + 10, of which they share half.
    counts = rng.poisson(10 * rng.gamma(10, 0.1, 2000)[group])
    rows = known("poisson", np.full(12_000, 10))
    assert rows.correlation(counts, group) == pytest.approx(0.5, abs=0.03)
    assert rows.correlation(counts, rng.permutation(group)) < 0.02
    assert rows.correlation(counts, np.arange(12_000)) == 0
