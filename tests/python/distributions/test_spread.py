"""Fitting a spread to rows whose true law is known, and saving it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from law_cases import SHAPES, fitted, held_out, known, share_above
from scipy import sparse

from portfolios import portfolio
from steadyboost.distributions import Spread, checked_law
from steadyboost.distributions.held_out import level_error, thinned
from steadyboost.distributions.shape import Rows, terms_of

N = 6000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def mean(rng):
    return np.exp(rng.normal(1, 0.6, N))


def policies(power, dispersion, rows=N):
    X, total, rate = portfolio(rows, power, dispersion)
    years = X["years"].to_numpy()
    return held_out(total, rate * years, exposure=years), dispersion * years * rate**power


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "poisson"])
def test_the_scores_are_the_derivatives_of_the_log_density(name, mean):
    shape, mean = SHAPES[name], mean[:50]
    total, rows = (
        known(name, mean).rvs(random_state=0),
        Rows(mean, terms_of(mean, 1 + 0 * mean, (0, 0)), {}),
    )
    variances = []

    def objective(each):
        log_likelihood = each.scores(total, rows, lambda variance: variances.append(variance) or 0)
        return log_likelihood[0] + 0.01 * variances[-1]

    log_likelihood, slopes = shape.scores(total, rows, lambda _: 0.01)
    np.testing.assert_allclose(log_likelihood, known(name, mean).logpdf(total), atol=1e-4)
    for array, lines in slopes.items():
        for line, step in zip(np.atleast_2d(lines), 1e-6 * np.eye(4), strict=False):
            values = getattr(shape, array)
            moved = (
                replace(shape, **{array: values + sign * step[: len(values)]}) for sign in (1, -1)
            )
            numerical = np.subtract(*map(objective, moved)) / 2e-6
            np.testing.assert_allclose(line, numerical, rtol=1e-3, atol=1e-4, err_msg=array)
    np.testing.assert_allclose(
        variances[0], known(name, mean).var(), rtol=1e-4, atol=0.25 * ("narrow" in name)
    )


@pytest.mark.parametrize("name", SHAPES)
def test_each_law_is_recognised_from_its_draws(name, mean):
    truth = known(name, mean)
    spread, found = fitted(held_out(truth.rvs(random_state=1), mean))
    new = truth.rvs(random_state=2)
    assert spread.name == name.split()[-1]
    assert not spread.trees
    assert np.mean(truth.logpdf(new) - found.logpdf(new)) < 0.01
    assert share_above(found, new, 0.9) == pytest.approx(0.1, abs=0.015)
    np.testing.assert_array_equal(found.mean(), mean)


@pytest.mark.parametrize(("power", "dispersion"), [(1, 1), (1.2, 2), (1.7, 3), (2, 0.5)])
def test_the_variance_follows_the_rate_and_the_exposure(power, dispersion):
    rows, variance = policies(power, dispersion, 20_000)
    np.testing.assert_allclose(
        np.quantile(fitted(rows)[1].var() / variance, [0.02, 0.98]), 1, atol=0.13
    )


def test_an_exposure_that_never_varied_still_scales_the_variance(rng, mean):
    spread = fitted(held_out(rng.gamma(2, mean / 2), mean))[0]
    year, decade = (spread.distribution([3 * n], np.array([n]), np.zeros((1, 1))) for n in (1, 10))
    assert decade.var() == pytest.approx(10 * year.var())


def test_a_timetable_is_narrow_but_a_surprise_stays_possible(rng):
    planned = rng.choice([5, 10, 20], N)
    flown = rng.binomial(planned, 0.95)
    found = fitted(held_out(flown, 0.95 * planned))[1]
    assert np.median(found.var() / found.mean()) < 0.1
    assert share_above(found, flown, 0.9) == pytest.approx(0.1, abs=0.025)
    assert np.isfinite(found.logpdf(100)).all()


def test_packs_of_six_stay_whole(rng, mean):
    total = 6 * rng.poisson(mean)
    found = fitted(held_out(total, 6 * mean))[1]
    np.testing.assert_allclose(found.var(), 36 * mean, rtol=0.15)
    for amounts in (found.ppf(0.9), found.rvs(random_state=0), found.total().ppf([0.1, 0.5])):
        assert not np.any(amounts % 6)
    assert np.isneginf(found.logpdf(7)).all()
    assert share_above(found, total, 0.9) == pytest.approx(0.1, abs=0.015)


def test_whole_dollars_are_not_counts_unless_the_power_says_so(rng, mean):
    rows = held_out(np.ceil(rng.gamma(2, 500 * mean)), 1000 * mean)
    assert fitted(rows)[0].name == "gamma"
    assert fitted(rows, power=1)[0].name == "negative_binomial"
    assert fitted(held_out(rng.poisson(1000 * mean), 1000 * mean))[0].name == "poisson"


def test_books_of_heavy_tailed_claims_are_covered(rng):
    def costs(shape):
        claims = rng.poisson(0.1, shape)
        owner = np.repeat(np.arange(claims.size), claims.ravel())
        return np.bincount(owner, rng.lognormal(-1.125, 1.5, len(owner)), claims.size).reshape(
            shape
        )

    rows = held_out(costs(200_000), np.full(200_000, 0.1))
    for law, least, most in (("auto", 0.92, 0.98), ("tweedie", 0, 0.9)):
        spread, ones = fitted(rows, law)[0], np.ones(1000)
        low, high = spread.distribution(0.1 * ones, ones, ones[:, None]).total().interval(0.95)
        books = costs((1500, 1000)).sum(axis=1)
        assert least < np.mean((books >= low) & (books <= high)) < most


def test_means_that_are_too_high_do_not_inflate_the_variance(rng, mean):
    total = rng.gamma(20, 0.8 * mean / 20)
    assert fitted(held_out(total, mean))[1].var().sum() < 6 * np.sum((total - mean) ** 2)


def two_kinds(rng, mean, form=np.asarray):
    """Return rows of which one level in three has ten times the variance, and that variance."""
    level = rng.integers(0, 3, N)
    shape = np.where(level == 1, 2, 20)
    features = form(np.column_stack([rng.normal(size=N), level]))
    rows = held_out(rng.gamma(shape, mean / shape), mean, features=features)
    return rows._replace(feature_types=["q", "c"]), mean**2 / shape


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, lambda matrix: list(matrix.T)])
def test_the_spread_varies_with_a_feature_that_matters(form, rng, mean):
    rows, variance = two_kinds(rng, mean, form)
    spread, found = fitted(rows)
    np.testing.assert_allclose(np.quantile(found.var() / variance, [0.05, 0.95]), 1, atol=0.3)
    saved = json.dumps(spread.to_dict(), allow_nan=False)
    again = Spread.from_dict(json.loads(saved)).distribution(mean, rows.exposure, rows.features)
    np.testing.assert_array_equal(again.ppf(0.9), found.ppf(0.9))
    assert json.dumps(fitted(rows)[0].to_dict()) == saved


def test_features_of_noise_are_left_out(rng, mean):
    features = np.column_stack([rng.normal(size=(N, 5)), rng.integers(0, 500, N)])
    rows = held_out(rng.gamma(2, mean / 2), mean, features=features, feature_types=[*"qqqqqc"])
    assert not fitted(rows)[0].trees


def test_only_the_ratios_of_weights_matter(rng, mean):
    total, weight = rng.gamma(2, mean / 2), rng.integers(0, 3, N) * 1.0
    plain = fitted(held_out(total, mean, weight=weight))[1]
    other = fitted(held_out(np.where(weight > 0, total, 0), mean, weight=1024 * weight))[1]
    np.testing.assert_allclose(other.total().ppf(0.9), plain.total().ppf(0.9))


def test_thinning_keeps_the_rare_rows_and_stands_for_all():
    rows = policies(1.5, 100, 100_000)[0]
    few = thinned(rows, 3000)
    assert 1500 < len(few.total) <= 3000
    assert few.total.max() == rows.total.max()
    for measure in (np.sign, np.square):
        expected = measure(rows.total).mean()
        assert np.mean(few.weight * measure(few.total)) == pytest.approx(expected, rel=0.01)


def test_one_zero_among_many_rows_stays_possible(rng):
    total = np.r_[0, rng.gamma(2, 0.5, 100_000)]
    found = fitted(held_out(total, np.ones(len(total))), "gamma_mixture")[1]
    assert 1e-6 < found.cdf(0)[0] < 1e-4


def test_the_level_is_as_uncertain_as_luck_groups_and_drift_make_it(rng):
    mean, group = np.full(N, 10.0), np.arange(N) // 20
    rows = held_out(rng.poisson(mean), mean, fold=group % 5)
    assert level_error(rows) == pytest.approx(1 / np.sqrt(10 * N), rel=0.05)
    freak = rows._replace(total=np.r_[10_000, rows.total[1:]], mean=mean + 10_000 / N)
    assert level_error(freak) < 1.1 * level_error(rows)
    drifting = rows._replace(total=rng.poisson(mean * np.linspace(0.8, 1.2, 5)[rows.fold]))
    assert level_error(drifting) == pytest.approx(np.std(np.linspace(0.8, 1.2, 5)), rel=0.1)
    alike = rows._replace(total=np.repeat(rows.total[:300], 20), group=group)
    assert level_error(alike) == pytest.approx(1 / np.sqrt(10 * 300), rel=0.1)


@pytest.mark.parametrize("law", ["auto", *dict.fromkeys(name.split()[-1] for name in SHAPES)])
@pytest.mark.parametrize(
    ("total", "mean"),
    [
        ([3], [2]),
        ([3] * 300, [3] * 300),
        ([0] * 9 + [7], [0.7] * 10),
        ([0] * 5, [0.1] * 5),
        ([1e20, 2e20, 4e20], [2e20] * 3),
        ([1e-20, 2e-20, 4e-20], [2e-20] * 3),
        ([5] * 299 + [1e6], [5] * 299 + [1e-30]),
    ],
)
def test_odd_rows_still_give_a_law(law, total, mean):
    total, mean = np.array(total, float), np.array(mean, float)
    try:
        checked_law(law, total)
    except ValueError:
        return
    spread, found = fitted(held_out(total, mean), law)
    assert law in ("auto", spread.name)
    Spread.from_dict(json.loads(json.dumps(spread.to_dict(), allow_nan=False)))
    for each in (found, found.total()):
        low, high = each.interval(0.9)
        assert np.all((low >= 0) & (low <= high) & (high < np.inf) & (each.var() >= 0))


@pytest.mark.parametrize(
    ("law", "message"),
    [
        ("normal", "distribution is 'normal', but must be one of 'auto', 'poisson'"),
        (None, "distribution is None"),
        ("negative_binomial", "needs whole numbers, but the total is 2.5 at row 2"),
        ("gamma", "has no zeros, but the total is 0 at row 1"),
    ],
)
def test_a_law_that_cannot_suit_is_refused(law, message):
    with pytest.raises(ValueError, match=message):
        checked_law(law, np.array([1, 0, 2.5]))


FIRST_FORMAT = {
    "format": 1,
    "law": "count_mixture",
    "unit": 2,
    "origin": [0.5, -0.25],
    "level_error": 0.05,
    "shape": {
        "spread": [-1, -0.2, 0.1, -0.8],
        "nonzero": [0.5, 0.4, -0.1, 1],
        "logits": [0, -2],
        "locations": [-0.5, 1],
        "widths": [-1, 0.5],
        "narrowing": [0.3],
        "power": [],
    },
    "trees": {},
}


def test_the_first_format_keeps_its_meaning():
    spread = Spread.from_dict(FIRST_FORMAT)
    found = spread.distribution(np.array([0.4, 30]), np.array([0.5, 2]), np.zeros((2, 1)))
    np.testing.assert_allclose(found.var(), [1.166066808459358, 182.30259450533075])
    np.testing.assert_allclose(found.cdf([0, 40]), [0.8304087378960835, 0.8850441135095448])
    assert spread.to_dict() == FIRST_FORMAT


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "needs a later version"),
        ({"law": "normal"}, "cannot be read"),
        ({"origin": [np.nan, 0]}, "out of range"),
        ({"shape": FIRST_FORMAT["shape"] | {"spread": [1]}}, "cannot be read"),
        ({"trees": {"spread": {}}}, "cannot be read"),
    ],
)
def test_a_damaged_spread_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        Spread.from_dict(FIRST_FORMAT | changes)
