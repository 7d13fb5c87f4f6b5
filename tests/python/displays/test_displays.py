"""The tables and charts of a model review."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib import pyplot
from sklearn.pipeline import make_pipeline

from portfolios import portfolio
from steadyboost import (
    DoubleLiftDisplay,
    LiftDisplay,
    LorenzDisplay,
    ObservedPredictedDisplay,
    XGBTweedieRegressor,
)

# The predicted rates are 3, 1, 2 and 2. The last row has no exposure.
EXPOSURE = np.array([4, 2, 0.7, 1.3, 0])
PREDICTED, OBSERVED = EXPOSURE * [3, 1, 2, 2, 9], np.array([16, 1, 0, 3, 0])


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def test_lift_has_bands_of_equal_exposure():
    display = LiftDisplay.from_predictions(OBSERVED, PREDICTED, exposure=EXPOSURE, n_bands=2)
    np.testing.assert_allclose(display.table, [[4, 1, 1.5], [4, 4, 3]])
    drawn = [line.get_ydata() for line in display.ax_.lines]
    np.testing.assert_array_equal(drawn, display.table[["observed", "predicted"]].T)


def test_double_lift_is_ordered_by_the_ratio():
    other = EXPOSURE * [6, 0.5, 1, 1, 1]
    display = DoubleLiftDisplay.from_predictions(OBSERVED, PREDICTED, other, exposure=EXPOSURE)
    np.testing.assert_allclose(display.table, [[4, 4, 3, 6], [4, 1, 1.5, 0.75]])


def test_the_lorenz_curve_joins_ties():
    display = LorenzDisplay.from_predictions(OBSERVED, PREDICTED, exposure=EXPOSURE)
    np.testing.assert_allclose(display.table, [[0, 0], [0.25, 0.05], [0.5, 0.2], [1, 1]])
    assert display.gini == pytest.approx(1 - 2 * (0.25 * 0.025 + 0.25 * 0.125 + 0.5 * 0.6))


def test_a_constant_rate_ranks_nothing():
    X, y, _ = portfolio()
    arguments = {"y": y, "y_pred": 0.37 * X["years"], "exposure": X["years"]}
    assert LorenzDisplay.from_predictions(**arguments).gini == 0
    assert len(LiftDisplay.from_predictions(**arguments).table) == 1


def test_weights_count_as_exposure():
    weight = np.array([1, 2, 3, 4, 5])
    weighted = LorenzDisplay.from_predictions(
        OBSERVED, PREDICTED, exposure=EXPOSURE, sample_weight=weight
    )
    scaled = LorenzDisplay.from_predictions(
        weight * OBSERVED, weight * PREDICTED, exposure=weight * EXPOSURE
    )
    pd.testing.assert_frame_equal(weighted.table, scaled.table)


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (["b", None, "a", "a", "z"], ["a", "b"]),
        (pl.Series(["b", None, "a", "a", "z"]), ["a", "b"]),
        (pd.Categorical(["a", None, "b", "b", "z"], ["z", "b", "a"]), ["b", "a"]),
        (pd.Series([10, None, 9, 9, 0], [4, 3, 2, 1, 0], "Int64"), ["9", "10"]),
        ([1.00002, np.nan, 1.00001, 1.00001, 0], ["1.00001", "1.00002"]),
        ([7, np.nan, 1.5, 2, 0], ["1.5 to 2", "7"]),
    ],
)
def test_a_feature_has_its_levels_in_order_and_then_the_missing(values, labels):
    table = ObservedPredictedDisplay.from_predictions(
        OBSERVED, PREDICTED, values, exposure=EXPOSURE, n_bands=2
    ).table
    assert list(table.index) == [*labels, "(missing)"]
    np.testing.assert_allclose(table, [[2, 1.5, 2], [4, 4, 3], [2, 0.5, 1]])


@pytest.mark.parametrize("form", ["pandas", "polars", "array"])
def test_tables_of_a_model_add_up_to_its_totals(form):
    X, y, _ = portfolio()
    years = X["years"].sum()
    X = {
        "pandas": X,
        "polars": pl.from_pandas(X).cast({"region": pl.Enum(list(X["region"].cat.categories))}),
        "array": X.to_numpy(),
    }[form]
    first, second = (
        make_pipeline(XGBTweedieRegressor(exposure=1, n_estimators=n)).fit(X, y) for n in (30, 1)
    )
    for display in (
        LiftDisplay.from_estimator(first, X, y),
        DoubleLiftDisplay.from_estimators(first, second, X, y),
        ObservedPredictedDisplay.from_estimator(first, X, y, 0 if form == "array" else "age"),
    ):
        exposure = display.table.pop("exposure")
        assert exposure.sum() == pytest.approx(years)
        assert len(exposure) >= 7
        np.testing.assert_allclose(exposure @ display.table, y.sum(), rtol=1e-5)
    by_region = ObservedPredictedDisplay.from_estimator(
        first, X, y, 2 if form == "array" else "region"
    )
    assert by_region.table["predicted"].idxmax() == "north"
    better, worse = (LorenzDisplay.from_estimator(each, X, y).gini for each in (first, second))
    assert better > worse > 0


def test_names_and_levels_stay_text():
    name, arguments = r"_$\cost$", (OBSERVED, PREDICTED)
    lorenz = LorenzDisplay.from_predictions(*arguments, name=name)
    LorenzDisplay.from_predictions(*arguments, name="other", ax=lorenz.ax_)
    assert [text.get_text().split()[0] for text in lorenz.ax_.get_legend().texts] == [name, "other"]
    for display in (
        lorenz,
        DoubleLiftDisplay.from_predictions(*arguments, PREDICTED, names=(name, name)),
        ObservedPredictedDisplay.from_predictions(*arguments, [name] * 5, name=name),
    ):
        display.figure_.savefig(io.BytesIO())  # As mathematics, the name would not parse.


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y_pred": [1, np.nan, 1, 1, 1]}, "'predicted' is missing .* at row 1"),
        ({"exposure": [1, 1, 1, 0, 1]}, "at row 3, where 'exposure' is 0"),
        ({"y_pred": [1, 1]}, "one value for each row"),
        ({"n_bands": 0}, "n_bands is 0"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        LiftDisplay.from_predictions(**{"y": OBSERVED, "y_pred": PREDICTED} | changes)


def test_two_rates_of_zero_agree_and_each_line_has_its_models_name():
    display = DoubleLiftDisplay.from_predictions([1, 2, 3], [1, 0, 4], [2, 0, 2], names="AB")
    np.testing.assert_array_equal(display.table["observed"], [1, 2, 3])
    drawn = {line.get_gid(): list(line.get_ydata()) for line in display.ax_.lines}
    assert drawn == {"Observed": [1, 2, 3], "A": [1, 0, 4], "B": [2, 0, 2]}


def test_the_lorenz_curve_is_drawn_against_the_exposure():
    display = LorenzDisplay.from_predictions(OBSERVED, PREDICTED, exposure=EXPOSURE)
    np.testing.assert_array_equal(display.ax_.lines[-1].get_xydata(), display.table)


def test_a_feature_with_few_values_keeps_each_over_a_bar_of_its_exposure():
    exposure = [1, 2, 97]  # Bands of equal exposure would join the first two.
    display = ObservedPredictedDisplay.from_predictions(
        [1, 1, 1], [1, 1, 1], [5, 6, 7], exposure=exposure, n_bands=3
    )
    assert [label.get_text() for label in display.ax_.get_xticklabels()] == ["5", "6", "7"]
    assert [bar.get_height() for bar in display.figure_.axes[1].patches] == exposure


def test_totals_of_zero_have_no_lorenz_curve():
    with pytest.raises(ValueError, match="Every total is 0"):
        LorenzDisplay.from_predictions(0 * OBSERVED, PREDICTED)


def test_a_feature_of_another_length_is_refused():
    with pytest.raises(ValueError, match="6 values, for 5 totals"):
        ObservedPredictedDisplay.from_predictions(OBSERVED, PREDICTED, np.arange(6))
