"""Error bars, the Gini index's interval and the calibration chart."""

import numpy as np
import pytest
from matplotlib import pyplot
from scipy import stats
from sklearn.pipeline import make_pipeline

from portfolios import portfolio, tweedie_totals
from steadyboost import (
    CalibrationDisplay,
    DoubleLiftDisplay,
    LiftDisplay,
    LorenzDisplay,
    ObservedPredictedDisplay,
    XGBTweedieRegressor,
    XGBTweedieRegressorCV,
)
from steadyboost.displays.lorenz import gini_of, lorenz_table
from steadyboost.displays.observed_predicted import feature_charts


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


@pytest.mark.parametrize(("power", "dispersion"), [(1, 1), (1.5, 20), (2, 0.3)])
def test_error_bars_hold_the_true_rate_95_times_in_100(power, dispersion):
    rng, level = np.random.default_rng(0), np.arange(200_000) // 200
    years, rate = rng.uniform(0.1, 2, len(level)), rng.lognormal(0, 0.5, len(level))
    total = tweedie_totals(rng, rate, years, power, dispersion)
    chart = feature_charts(total, rate * years, level, years, None, 1000)[0]
    held = (chart["low"] <= chart["predicted"]) & (chart["predicted"] <= chart["high"])
    assert 0.93 < held.mean() < 0.975


def test_a_level_without_claims_still_has_a_bar():
    counts = np.r_[np.random.default_rng(0).poisson(0.1, 20_000), np.zeros(10)]
    display = ObservedPredictedDisplay.from_predictions(
        counts, np.full(len(counts), 0.1), ["usual"] * 20_000 + ["rare"] * 10
    )
    # No events at all rule out a Poisson mean above 3.69.
    np.testing.assert_allclose(display.interval.loc["rare"], [0, 0.369], rtol=0.05)


def test_each_chart_of_rates_draws_its_intervals():
    X, y, rate = portfolio()
    mean, options = rate * X["years"], {"exposure": X["years"]}
    for display in (
        LiftDisplay.from_predictions(y, mean, **options),
        DoubleLiftDisplay.from_predictions(y, mean, X["years"], **options),
        ObservedPredictedDisplay.from_predictions(y, mean, X["power"], **options),
    ):
        drawn = [segment[:, 1] for segment in display.ax_.collections[0].get_segments()]
        np.testing.assert_allclose(drawn, display.interval)
        assert display.interval.index.equals(display.table.index)
    assert LiftDisplay(display.table).plot().interval is None


def test_the_gini_index_varies_as_its_interval_says():
    ginis, errors = [], []
    for seed in range(120):
        X, y, rate = portfolio(500, seed=seed)
        table, error = lorenz_table(y, rate.round(1) * X["years"], X["years"], None)
        ginis.append(gini_of(table))
        errors.append(error)
    assert np.mean(errors) == pytest.approx(np.std(ginis), rel=0.15)
    display = LorenzDisplay.from_predictions(y, rate.round(1) * X["years"], exposure=X["years"])
    np.testing.assert_allclose(
        display.gini_interval, ginis[-1] + error * np.array([-1.96, 1.96]), 1e-4
    )
    assert f"± {1.96 * error:.3f}" in display.ax_.get_legend().texts[0].get_text()


def test_counts_are_calibrated_under_their_own_law_and_not_under_a_narrower():
    law = stats.nbinom(2, 0.6)
    counts = law.rvs(20_000, random_state=0)
    right = CalibrationDisplay.from_predictions(counts, law)
    np.testing.assert_allclose(right.table["observed"], right.table.index, atol=0.006)
    wrong = CalibrationDisplay.from_predictions(
        counts[:900], stats.poisson(law.mean()), ax=right.ax_
    )
    assert wrong.table.loc[0.9, "observed"] < wrong.table.loc[0.9, "low"] < 0.9
    assert right.ax_.get_xlim()[1] > right.table.index[-1] > wrong.table.index[-1]


def test_a_row_on_an_atom_counts_by_its_part_below_the_level():
    table = CalibrationDisplay.from_predictions(
        [0, 1], stats.bernoulli(0.5), sample_weight=[3, 1]
    ).table
    assert table["observed"].to_dict() == {0.25: 0.375, 0.5: 0.75, 0.75: 0.875}


def test_calibration_takes_a_model_that_predicts_distributions():
    X, y, _ = portfolio(2000)
    model = make_pipeline(XGBTweedieRegressorCV(exposure="years", cv=2, n_estimators=20, n_jobs=1))
    display = CalibrationDisplay.from_estimator(model.fit(X[:1000], y[:1000]), X[1000:], y[1000:])
    np.testing.assert_allclose(display.table["observed"], display.table.index, atol=0.05)
    with pytest.raises(TypeError, match="XGBTweedieRegressor predicts only means"):
        CalibrationDisplay.from_estimator(XGBTweedieRegressor(n_estimators=1).fit(X, y), X, y)
    with pytest.raises(TypeError, match="but got ndarray"):
        CalibrationDisplay.from_predictions(y, y)
    with pytest.raises(ValueError, match="one value for each row"):
        CalibrationDisplay.from_estimator(model, X, y[:5])
