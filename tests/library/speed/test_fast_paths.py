"""The speed-ups change no tree and no prediction: compare with stock, bit for bit."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import xgboost

import tables
from steadyboost.checks import instruction_set

KINDS = ["plain", "weights", "missing", "categories", "categories, missing", "sparse", "wide"]
KINDS += ["few values", "few values, missing"]
SETTINGS = [
    {"max_depth": 1},
    {"max_depth": 12, "min_child_weight": 0},
    {"max_depth": 9, "max_cached_hist_node": 4},
    {"grow_policy": "lossguide", "max_depth": 0, "max_leaves": 40},
    {"max_leaves": 11},
    {"subsample": 0.6, "colsample_bytree": 0.8, "colsample_bynode": 0.6},
    {"subsample": 0.5, "num_parallel_tree": 3},
    {"alpha": 20, "min_split_loss": 3},
    {"lambda": 0, "min_child_weight": 30},
    {"max_delta_step": 0.2},
    {"monotone_constraints": (1, 0, 0, 0, -1, 0)},
    {"interaction_constraints": "[[0, 1], [2, 3, 4]]"},
    {"max_bin": 7},
    {"max_bin": 1500},
    {"max_cat_to_onehot": 500},
    {"tree_method": "approx"},
    {"rate_drop": 0.3},
]


def assert_stock_fit(stock, params, *arguments):
    actual = tables.fit(params | {"step_control": "none"}, *arguments)
    expected = stock(tables.fit, params, *arguments)
    assert actual.pop("trees") == expected.pop("trees")  # Either zero may stand for both in a cut.
    np.testing.assert_equal(actual, expected)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("rows", [300, 40_000])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_data_gives_stocks_model(stock, kind, rows, threads):
    assert_stock_fit(stock, {"nthread": threads}, kind, rows)


@pytest.mark.parametrize("kind", ["plain", "few values", "categories, missing"])
@pytest.mark.parametrize("params", SETTINGS, ids=str)
def test_each_setting_gives_stocks_model(stock, params, kind):
    assert_stock_fit(stock, params, kind, 5000)


@pytest.mark.parametrize("kind", KINDS)
def test_a_quantile_matrix_gives_stocks_model(stock, kind):
    assert_stock_fit(stock, {}, kind, 3000, "QuantileDMatrix")


@pytest.mark.parametrize("targets", [1, 3])
@pytest.mark.parametrize("subsample", [1, 0.6])
def test_the_built_in_gradients_give_stocks_margins(stock, subsample, targets):
    def both(objective):
        params = {"objective": objective, "subsample": subsample}
        return tables.fit_builtin(params, targets), stock(tables.fit_builtin, params, targets)

    np.testing.assert_array_equal(*both("reg:squarederror"))
    # The vector exponential differs from the scalar one in its last places.
    np.testing.assert_allclose(*both("binary:logistic"), atol=1e-5)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_seed_and_a_thread_count_fix_the_model(threads):
    params = {"objective": "count:poisson", "subsample": 0.8, "nthread": threads}
    for kind in ("plain", "sparse"):
        data = tables.table(kind, 40_000, 0)
        first, second = (xgboost.train(params, xgboost.DMatrix(*data), 5) for _ in range(2))
        assert first.save_raw() == second.save_raw()


def _frames():
    frame = tables.table("categories, missing", 2 * tables.ROWS_TO_COMPILE, 1)[0]
    whole = frame.assign(a=(3 * frame["a"]).round(), e=frame["e"].round(), f=1.0)
    shuffled = frame["c"].cat.reorder_categories(frame["c"].cat.categories[::-1])
    return {
        "as trained": (frame, {}),
        "every other row": (frame[::2], {}),
        "reversed": (frame[::-1], {}),
        "float64": (frame.astype({"a": "f8", "e": "f8"}), {}),
        "small integers": (whole.astype({"a": "i1", "f": "u2"}), {}),
        "booleans": (frame.assign(a=frame["a"] > 0), {}),
        "nullable": (whole.astype({"a": "Int32", "e": "Float64"}), {}),
        "arrow": (whole.astype({"a": "int64[pyarrow]", "e": "float[pyarrow]"}), {}),
        "reordered categories": (frame.assign(c=shuffled), {}),
        "fewer categories": (frame.assign(d=frame["d"].cat.remove_unused_categories()), {}),
        "no missing category": (frame.fillna({"b": "b0", "c": "c1", "d": "d2"}), {}),
        "a marker for missing": (whole, {"missing": -1.0}),
    }


@pytest.mark.parametrize("name", _frames())
def test_frames_are_read_as_in_stock(stock, name):
    train = xgboost.DMatrix(*tables.table("categories, missing", 3000, 0))
    arguments = xgboost.train({}, train, 20).save_raw(), *_frames()[name]
    np.testing.assert_equal(tables.predict(*arguments), stock(tables.predict, *arguments))


@pytest.mark.parametrize("dtype", ["f4", "f8", "i2", "u8"])
@pytest.mark.parametrize("order", "CF")
def test_frames_of_one_type_are_read_as_in_stock(stock, dtype, order):
    values, label = tables.table("plain", 3 * tables.ROWS_TO_COMPILE, 0)
    values = np.array(abs(5 * values), dtype, order=order)
    frame = pd.DataFrame(values, columns=["a", "é", "", "数", "e f", "g"], copy=False)
    content = xgboost.train({}, xgboost.DMatrix(frame, label), 20).save_raw()
    for data in (frame, frame[::-3], frame[:1]):
        arguments = content, data, {}
        np.testing.assert_equal(tables.predict(*arguments), stock(tables.predict, *arguments))


@pytest.mark.parametrize("change", ["matrix", "its names", "the model's names", "the model"])
def test_a_change_of_names_is_noticed_between_rounds(change):
    values, label = tables.table("plain", 100, 0)
    data, other = (
        xgboost.DMatrix(values, label, feature_names=list(names)) for names in ("abcdef", "fedcba")
    )
    model = xgboost.train({}, data, 2)
    if change == "matrix":
        data = other
    elif change == "the model":
        model.load_model(xgboost.train({}, other, 1).save_raw())
    else:
        (data if change == "its names" else model).feature_names = other.feature_names
    with pytest.raises(ValueError, match="feature_names mismatch"):
        model.update(data, 2)


def test_bundles_follow_the_matrix_that_is_trained_on(stock):
    np.testing.assert_equal(tables.alternate(), stock(tables.alternate))


def _assert_current(model, features):
    with instruction_set("scalar"):
        expected = model.inplace_predict(features)
    np.testing.assert_array_equal(model.inplace_predict(features), expected)


@pytest.mark.filterwarnings("ignore:.*manually specified")
def test_compiled_trees_follow_every_change_of_the_model():
    features, label = tables.table("plain", tables.ROWS_TO_COMPILE, 0)
    data, other = xgboost.DMatrix(features, label), xgboost.DMatrix(features, label[::-1])
    model = xgboost.train({}, data, 5)
    _assert_current(model, features)
    model.load_model(xgboost.train({}, other, 5).save_raw())
    _assert_current(model, features)
    model.set_param({"process_type": "update", "updater": "refresh,prune", "min_split_loss": 50})
    for i in range(5):
        model.update(data, i)
    _assert_current(model, features)


def test_threads_can_predict_different_ranges_at_once():
    features, label = tables.table("missing", tables.ROWS_TO_COMPILE, 0)
    model = xgboost.train({}, xgboost.DMatrix(features, label), 30)

    def predict(end):
        return model.inplace_predict(features, iteration_range=(0, end))

    ends = [10, 20, 30] * 10
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(predict, ends)), list(map(predict, ends)))
