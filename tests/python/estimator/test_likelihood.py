"""The Tweedie likelihood, and the power and dispersion that the estimator finds with it."""

import numpy as np
import pytest
from scipy import special, stats

from portfolios import portfolio
from steadyboost import XGBTweedieRegressor, datasets
from steadyboost.estimator.likelihood import Likelihood


def direct(rate, mean, weight, power, dispersion):
    """Sum the Gamma densities of each number of claims."""
    scale = dispersion / weight * mean ** (power - 1)
    if power == 2:
        return stats.gamma.logpdf(rate, mean / scale, scale=scale).sum()
    expected, n, some = mean / scale / (2 - power), np.arange(1, 1500)[:, None], rate > 0
    terms = stats.poisson.logpmf(n, expected[some]) + stats.gamma.logpdf(
        rate[some], n * (2 - power) / (power - 1), scale=(power - 1) * scale[some]
    )
    return special.logsumexp(terms, axis=0).sum() - expected[~some].sum()


@pytest.mark.parametrize("dispersion", [0.02, 3])
@pytest.mark.parametrize("power", [1.02, 1.2, 1.5, 1.9, 2])
def test_the_profile_is_the_maximum_of_the_direct_sum(power, dispersion):
    X, total, mean = portfolio(300, power, dispersion)
    rows = total / X["years"].to_numpy(), mean, X["years"].to_numpy()
    found, value = Likelihood(*rows).profile(power)
    below, at, above = (direct(*rows, power, found * factor) for factor in (0.995, 1, 1.005))
    assert value == pytest.approx(at, abs=0.2)
    assert below < at > above


def auto(X, y, **options):
    return XGBTweedieRegressor("auto", "years").fit(X, y, **options)


@pytest.mark.parametrize(
    ("power", "dispersion", "unit"),
    [(1.1, 2, 1), (1.3, 0.3, 1), (1.5, 300, 200), (1.7, 5, 1), (1.9, 1, 1), (2, 0.5, 1e4)],
)
def test_it_finds_the_power_and_the_dispersion(power, dispersion, unit):
    X, y, _ = portfolio(40_000, power, dispersion, unit=unit)
    fitted = auto(X, y)
    assert fitted.power_ == pytest.approx(power, abs=0.05)
    for each in (fitted, XGBTweedieRegressor(power, "years").fit(X, y)):
        assert each.dispersion_ == pytest.approx(dispersion, rel=0.15)


@pytest.mark.parametrize("unit", [0.05, 1, 300])
def test_counts_give_one(unit):
    X, y, _ = portfolio(20_000, 1, 1, unit=unit)
    fitted = auto(X, y)
    assert fitted.power_ == 1
    assert fitted.dispersion_ == pytest.approx(1, rel=0.3)


def test_counts_given_as_weighted_rates_give_one():
    X, y, _ = portfolio(20_000, 1, 1, unit=30)
    assert auto(X.assign(years=1), y / X["years"], sample_weight=X["years"]).power_ == 1


def test_whole_dollars_are_not_counts():
    X, y, _ = portfolio(20_000, 1.5, 100, unit=500)
    assert auto(X, y.round()).power_ == pytest.approx(1.5, abs=0.05)
    diamonds = datasets.examples()[2].sample(10_000)
    assert auto(diamonds.features.assign(years=1), diamonds.total).power_ > 1.7


def test_the_power_does_not_depend_on_the_units():
    X, y, _ = portfolio(5000, 1.4)
    plain, scaled = auto(X, y), auto(X.assign(years=365 * X["years"]), 1e-6 * y)
    assert scaled.power_ == pytest.approx(plain.power_, abs=0.005)


def test_a_zero_in_the_evaluation_set_keeps_the_power_below_two():
    X, y, _ = portfolio(5000, 2, 0.5)
    assert auto(X, y).power_ == 2
    assert auto(X, y, eval_set=[(X, np.r_[0, y[1:]])]).power_ == 1.98


def test_a_perfect_fit_has_no_dispersion():
    X = portfolio(100)[0]
    assert auto(X, 2.5 * X["years"]).dispersion_ < 1e-9


def test_multiples_of_one_price_give_one():
    X, y, _ = portfolio(5000, 1, 1)
    assert auto(X, 0.37 * y).power_ == 1


def test_a_model_that_overfits_does_not_understate_the_dispersion_that_it_finds():
    X, y, _ = portfolio(2000, 1.5, 2)
    params = {"exposure": "years", "credibility": 0, "max_depth": 10, "n_estimators": 30}
    found, given = (XGBTweedieRegressor(power, **params).fit(X, y) for power in ("auto", 1.5))
    assert given.dispersion_ < 1.5 < found.dispersion_


def test_the_dispersion_is_that_of_the_balanced_model():
    X, y, _ = portfolio()
    fitted = XGBTweedieRegressor(1.5, "years", base_score=20.0, n_estimators=1).fit(X, y)
    years = X["years"].to_numpy()
    expected = Likelihood(y / years, fitted.predict_rate(X), years).dispersion(1.5)
    assert fitted.dispersion_ == pytest.approx(expected, rel=1e-4)


def test_many_claims_of_nearly_one_size_have_their_likeliest_dispersion():
    dispersion = 1 / 5000
    X, total, mean = portfolio(5000, 1.03, dispersion)
    years = X["years"].to_numpy()
    found = Likelihood(total / years, mean, years).profile(1.03).dispersion
    assert found == pytest.approx(dispersion, rel=0.05)


def test_the_dispersion_is_the_variance_of_claims_with_a_heavy_tail():
    rng, ones = np.random.default_rng(0), np.ones(400_000)
    owner = np.repeat(np.arange(len(ones)), rng.poisson(0.2, len(ones)))
    total = np.bincount(owner, rng.lognormal(0, 1.2, len(owner)), len(ones))
    mean, variance = 0.2 * np.exp(1.2**2 / 2), 0.2 * np.exp(2 * 1.2**2)
    likelihood = Likelihood(total, mean * ones, ones)
    assert likelihood.dispersion(1.5) * mean**1.5 == pytest.approx(variance, rel=0.1)
    assert likelihood.profile(1.5).dispersion * mean**1.5 < 0.6 * variance


@pytest.mark.parametrize(("rate", "mean"), [(1, 1e-9), (1e6, 1)])
@pytest.mark.parametrize("power", [1, 1.5])
def test_no_single_row_dominates_the_dispersion(power, rate, mean):
    X, total, means = portfolio(3000, power, 1)
    rows = np.array([total / X["years"], means, X["years"]])
    with_one_more = Likelihood(*np.column_stack([rows, [rate, mean, 1]])).dispersion(power)
    assert 0.999 < with_one_more / Likelihood(*rows).dispersion(power) <= 1.25


def test_a_lone_claim_is_not_taken_for_a_freak():
    ones = np.ones(1000)
    assert Likelihood(np.eye(1, 1000)[0], ones / 1000, ones).dispersion(1) == pytest.approx(0.999)
