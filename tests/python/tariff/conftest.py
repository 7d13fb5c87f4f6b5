import copy

import numpy as np
import pandas as pd
import pytest

from portfolios import motor_book
from steadyboost import Tariff, XGBTweedieRegressor

PAIRS = [("age", "fuel"), ("age", "value"), ("region", "zone")]


@pytest.fixture(scope="session")
def book():
    return motor_book()


@pytest.fixture(scope="session")
def model(book):
    settings = {"n_estimators": 60, "min_split_loss": 0, "max_depth": 3, "learning_rate": 0.2}
    return XGBTweedieRegressor(1, "years", interactions=PAIRS, **settings).fit(*book)


@pytest.fixture(scope="session")
def shared_tariff(model, book):
    return Tariff.from_estimator(model, book[0])


@pytest.fixture
def tariff(shared_tariff):
    """A tariff that the test may edit."""
    return copy.deepcopy(shared_tariff)


@pytest.fixture(scope="session")
def quotes(shared_tariff):
    """Rows on and beside every edge, far out of range, blank, and with new or misspelt labels."""
    rng, rows = np.random.default_rng(1), 4000
    X = motor_book(rows, seed=1)[0]
    for name in ("age", "value"):
        bands = shared_tariff.tables[name,].index[1:-1]
        edges = np.array([float(band[1:].split(",")[0]) for band in bands])
        single = edges.astype(np.float32)
        halfway = (single.astype(float) + np.nextafter(single, np.float32(-np.inf))) / 2
        near = [np.nextafter(each, way) for each in (edges, halfway) for way in (-np.inf, np.inf)]
        far = [-3e38, -1, 0, 1e9, 3e38, np.nan]
        X[name] = rng.choice(np.concatenate([edges, single, halfway, *near, far * 9]), rows)
    X["region"] = rng.choice(np.array(["east", "north", " North", "WEST", "mars", "", None]), rows)
    X["fuel"] = rng.choice(np.array(["diesel", "petrol", "steam", None]), rows)
    X["zone"] = rng.choice([1, 2, 3, 6, 99, np.nan], rows)
    return X


@pytest.fixture
def awkward():
    """A tariff whose names and labels mean something to a spreadsheet, a browser or a database."""
    labels = [
        "01",
        "1.50",
        "NA",
        "null",
        "=A1",
        "+1",
        "-x",
        "@me",
        "'quoted",
        "O'Neil",
        'a"b',
        "a,b",
    ]
    labels += ["a;b", "two\nlines", " padded ", "MAR1", "1-2", "TRUE", "#N/A", "1e5", "été", "東京"]
    labels += ["(other)", "(blank)", "[1, 2)", "<script>alert(1)</script>", r"$\frac$", "x'); --"]
    name, number = "=cmd|'<b>\"$x^$", "factor"
    rows = [f"'{label}" if label in ("(other)", "(blank)") else label for label in labels]
    rows, bands = [*rows, "(other)", "(blank)"], ["[-inf, -0.5)", "[-0.5, inf)", "(blank)"]
    indexes = {
        (name,): pd.Index(rows),
        (number, name): pd.MultiIndex.from_product([bands, rows]),
    }
    rng = np.random.default_rng(0)
    tables = {
        key: pd.DataFrame({"factor": rng.uniform(0.5, 2, len(index))}, index)
        for key, index in indexes.items()
    }
    X = pd.DataFrame({name: [*labels, "new", None], number: rng.normal(size=len(rows))})
    return Tariff(0.1, tables), X
