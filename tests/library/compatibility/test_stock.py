"""Portable models and stock on request, against upstream's own wheel in another process."""

import json

import numpy as np
import pytest

import stock_jobs
from samples import FAMILY, tweedie

KINDS = ["plain", "weights", "offset", "targets", "categories"]
SHARED = [
    *((params, kind) for params in FAMILY for kind in KINDS),
    (tweedie(1), "plain"),
    (tweedie(1.9, subsample=0.7, colsample_bynode=0.7), "offset"),
    (tweedie(1.5, tree_method="exact"), "offset"),
    (tweedie(1.5, rate_drop=0.2), "offset"),
    (tweedie(1.5, multi_strategy="multi_output_tree"), "targets"),
    ({"objective": "reg:squarederror"}, "offset"),
    ({"objective": "binary:logistic"}, "binary"),
    ({"objective": "reg:pseudohubererror"}, "weights"),
    ({"objective": "survival:cox", "eta": 0.1}, "plain"),
    ({"objective": "custom"}, "targets"),
    (
        {"objective": "custom", "rate_drop": 0.2, "seed_per_iteration": True, "subsample": 0.8},
        "plain",
    ),
]
OURS_ONLY = [
    *((params | {"curvature": c}, "offset") for params in FAMILY for c in ("newton", "halley")),
    ({"objective": "reg:pseudohubererror", "curvature": "newton", "hessian_ridge": 0.1}, "plain"),
    ({"eta": 5, "multi_strategy": "multi_output_tree"}, "targets"),
    (tweedie(1.5, step_control="aicn", cubic_constant=1), "categories"),
    (tweedie(1.5, step_control="ada_aicn", step_scope="leaf"), "targets"),
    (tweedie(2), "plain"),
    *((params, "tiny") for params in FAMILY),
    (tweedie(1.5, multi_strategy="multi_output_tree", num_parallel_tree=2), "offset"),
]
AS_STOCK = {"base_score": 0.7, "max_depth": 4, "nthread": 1}


def assert_same_model(actual, expected):
    np.testing.assert_array_equal(actual["margin"], expected["margin"])
    np.testing.assert_array_equal(actual["without offset"], expected["without offset"])
    np.testing.assert_array_max_ulp(actual["prediction"], expected["prediction"], 2)


def test_the_other_process_really_is_stock(stock):
    version, file = stock(stock_jobs.identify)
    assert version == "3.5.0"
    assert file != stock_jobs.identify()[1]
    with pytest.raises(RuntimeError, match=r"interval \[1, 2\)"):
        stock(stock_jobs.train, tweedie(2), "plain")


@pytest.mark.parametrize(("params", "kind"), SHARED + OURS_ONLY, ids=str)
def test_our_models_predict_the_same_in_stock(stock, params, kind):
    files, expected = stock_jobs.train(params, kind)
    for file_format, content in files.items():
        assert_same_model(stock(stock_jobs.load, file_format, content, kind), expected)


@pytest.mark.parametrize(("params", "kind"), SHARED, ids=str)
def test_stock_models_predict_the_same_here(stock, params, kind):
    files, expected = stock(stock_jobs.train, params, kind)
    for file_format, content in files.items():
        assert_same_model(stock_jobs.load(file_format, content, kind), expected)


@pytest.mark.parametrize("params", FAMILY, ids=str)
def test_a_stock_model_is_saved_again_unchanged(stock, params):
    files, _ = stock(stock_jobs.train, params, "categories")
    again, _ = stock_jobs.train({}, "categories", 0, files["ubj"])
    assert json.loads(again["json"]) == json.loads(files["json"])


@pytest.mark.parametrize(("params", "kind"), SHARED, ids=str)
def test_training_follows_stock_up_to_rounding(stock, params, kind):
    _, expected = stock(stock_jobs.train, params | AS_STOCK, kind)
    _, actual = stock_jobs.train(
        params | AS_STOCK | {"step_control": "none", "credibility": 0}, kind
    )
    np.testing.assert_allclose(actual["margin"], expected["margin"], atol=1e-5)
    assert actual["metric"] == pytest.approx(expected["metric"], rel=1e-5)
