"""The estimator copes with trees that split a factor on sets of very many levels."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from steadyboost import XGBTweedieRegressor
from steadyboost.estimator import training
from steadyboost.estimator.model_file import ModelFile, category_sets

LEVELS = 5000
SETS = {"max_cat_to_onehot": 1, "max_cat_threshold": LEVELS, "credibility": 0}


def book(levels):
    rng = np.random.default_rng(0)
    town = rng.permutation(4 * levels) % levels
    table = pd.DataFrame({"x": rng.normal(size=len(town)), "town": pd.Categorical(town)})
    return table, rng.poisson(3 * np.exp(0.5 * table["x"] + 0.5 * np.sin(town)))


X, Y = book(LEVELS)


def model(**params):
    return XGBTweedieRegressor(**{"power": 1, "n_estimators": 20, "n_jobs": 1, **SETS} | params)


def test_a_new_label_follows_the_heavier_child_of_every_set():
    first = model().fit(X, Y)
    for fitted in first, model(n_estimators=2).fit(X, Y, xgb_model=first):
        assert fitted.predict(X.assign(town=-7)).sum() == pytest.approx(Y.sum(), rel=0.05)
        file = ModelFile(fitted.get_booster())
        for tree in map(file.tree, file.with_categorical_splits()):
            left, right = (tree["sum_hessian"][tree[f"{s}_children"]] for s in ("left", "right"))
            for node, codes in category_sets(tree).items():
                if codes.tolist() != [LEVELS]:  # The others lead to the correcting leaf.
                    assert np.count_nonzero(codes == LEVELS) == (right[node] > left[node])


def test_labels_that_further_training_adds_start_as_new_ones():
    first, later = model().fit(X, Y), book(LEVELS + 100)
    second = model(n_estimators=1, learning_rate=1e-6).fit(*later, xgb_model=first)
    ratio = second.predict(later[0]) / first.predict(later[0])
    np.testing.assert_allclose(ratio, ratio[0], rtol=1e-4)


def test_a_few_rows_that_declare_all_the_levels_are_priced_as_among_many():
    fitted, table = model().fit(X, Y), X.assign(town=X["town"].cat.add_categories([-7]))
    table.loc[3, "town"], table.loc[5, "town"] = -7, np.nan
    np.testing.assert_array_equal(fitted.predict(table[:50]), fitted.predict(table)[:50])


def test_pricing_new_labels_holds_few_copies_of_the_model(monkeypatch):
    price, peaks = training.price_new_labels, []

    def traced(*arguments, **options):
        tracemalloc.start()
        price(*arguments, **options)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()

    monkeypatch.setattr(training, "price_new_labels", traced)
    size = len(model(n_estimators=50).fit(X, Y).get_booster().save_raw())
    assert peaks[0] < 2.5 * size
