"""A tariff is plotted, reported on, and shown in the displays."""

import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

from portfolios import motor_book
from steadyboost import DoubleLiftDisplay, LiftDisplay, Tariff


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts += [data] if data.strip() else []

    def after(self, text, count):
        start = self.texts.index(text) + 1
        return self.texts[start : start + count]


def test_the_displays_take_a_tariff(tariff, model, book):
    ours, theirs = (LiftDisplay.from_estimator(each, *book).table for each in (tariff, model))
    assert_allclose(ours["predicted"], theirs["predicted"], rtol=1e-3)
    assert len(
        DoubleLiftDisplay.from_estimators(tariff, Tariff(1, {}, exposure="years"), *book).table
    )


def test_a_number_is_drawn_as_steps_over_its_exposure(tariff):
    table = tariff.tables["age",]
    steps, bars = (axes.patches[0].get_data().values for axes in tariff.plot("age").axes)
    assert_allclose(steps, table["factor"][:-1])
    assert_allclose(bars, table["exposure"])


def test_a_pair_is_drawn_as_a_heat_map_on_the_given_axes(tariff):
    figure, axes = pyplot.subplots()
    assert tariff.plot("zone", "region", ax=axes) is figure
    assert_allclose(
        axes.collections[0].get_array().ravel(), tariff.tables["region", "zone"]["factor"]
    )
    assert [tick.get_text() for tick in axes.get_yticklabels()][:2] == ["east", "north"]


def test_all_tables_are_drawn_unless_one_is_named(tariff):
    names = [axes.get_xlabel() for axes in tariff.plot().axes if axes.get_xlabel()]
    assert names == [key[-1] for key in tariff.tables]
    with pytest.raises(ValueError, match=r"no table of \('age', 'zone'\)"):
        tariff.plot("age", "zone")
    with pytest.raises(ValueError, match="holds one table"):
        tariff.plot(ax=pyplot.gca())


def test_the_report_has_the_tables_charts_and_held_out_scores(tariff, model):
    X, y = motor_book(2000, seed=2)
    tariff.tables = {key: tariff.tables[key] for key in [("region",), ("age", "fuel")]}
    page = Page(tariff.to_html(X, y, compare={"Trees": model}))
    assert page.tags.count("img") == 3 + 2
    assert all(re.match("data:image/png|#table-", link) for link in page.links)
    d2, _, balance = page.after("Trees", 3)
    assert (d2, balance) == (f"{model.score(X, y):.4f}", f"{model.predict(X).sum() / y.sum():.3f}")
    north, row = X["region"] == "north", tariff.tables["region",].loc["north"]
    ratio = y[north].sum() / tariff.predict(X[north]).sum()
    expected = f"{row['factor']:.4f} {row['exposure']:,.0f} {y[north].sum():,} {ratio:.2f}"
    assert page.after("north", 4) == expected.split()
    assert {f"{x:.4f}" for x in tariff.tables["age", "fuel"]["factor"]} < set(page.texts)
    assert not pyplot.get_fignums()


def test_names_and_labels_stay_text_in_the_report(awkward):
    tariff, X = awkward
    script = "<script>alert(1)</script>"
    page = Page(tariff.to_html(X, np.arange(len(X)), compare={script: 2 * tariff}, title=script))
    assert not {"script", "b"} & set(page.tags)
    assert {script, r"$\frac$", X.columns[0]} < set(page.texts)


def test_the_report_refuses_bad_totals(tariff, book):
    with pytest.raises(ValueError, match=r"is -1\.0 at row 0"):
        tariff.to_html(book[0], pd.Series(-1.0, book[0].index))
