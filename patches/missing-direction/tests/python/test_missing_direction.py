"""Where training had no gaps, a missing value follows the heavier child."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xgboost as xgb

RNG = np.random.default_rng(0)
X = np.column_stack([RNG.normal(size=2000), RNG.integers(0, 6, 2000), RNG.normal(size=2000)])
X[::4, 2] = np.nan
Y = np.exp(X[:, 0]) + (X[:, 1] % 3 == 0) + 5 * np.isnan(X[:, 2])


def splits(model):
    """Yield each split's feature, whether gaps go left, and whether that child is heavier."""
    for tree in json.loads(model.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]:
        weight = tree["sum_hessian"]
        for node, left in enumerate(tree["left_children"]):
            if left != -1:
                heavier = weight[left] > weight[tree["right_children"][node]]
                yield tree["split_indices"][node], bool(tree["default_left"][node]), heavier


@pytest.mark.parametrize(
    ("matrix", "params", "types"),
    [
        (xgb.DMatrix, {}, "qcq"),
        (xgb.QuantileDMatrix, {"max_cat_to_onehot": 1}, "qcq"),
        (xgb.DMatrix, {"tree_method": "approx"}, "qcq"),
        (xgb.DMatrix, {"tree_method": "exact"}, "qqq"),
        (xgb.DMatrix, {"multi_strategy": "multi_output_tree"}, "qqq"),
    ],
)
def test_only_features_without_gaps_follow_the_weight(matrix, params, types):
    label = np.column_stack([Y, -Y]) if "multi_strategy" in params else Y
    found = list(splits(xgb.train(params, matrix(X, label, feature_types=list(types)), 5)))
    assert {(left, heavier) for i, left, heavier in found if i < 2} == {
        (False, False),
        (True, True),
    }
    assert any(left != heavier for i, left, heavier in found if i == 2)


@pytest.mark.filterwarnings("ignore:.*manually specified")
def test_refreshing_on_complete_data_keeps_the_learned_directions():
    model = xgb.train({}, xgb.DMatrix(X, Y), 3)
    params = {"process_type": "update", "updater": "refresh"}
    refreshed = xgb.train(params, xgb.DMatrix(np.nan_to_num(X), Y), 3, xgb_model=model)
    assert [split[:2] for split in splits(refreshed)] == [split[:2] for split in splits(model)]


def test_gaps_on_one_worker_count_for_all():
    tracker = xgb.RabitTracker(n_workers=2, host_ip="127.0.0.1")
    tracker.start()

    def work(rows):
        with xgb.collective.CommunicatorContext(**tracker.worker_args()):
            return list(splits(xgb.train({"nthread": 1}, xgb.DMatrix(X[rows], Y[rows]), 5)))

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(work, [np.isnan(X[:, 2]), ~np.isnan(X[:, 2])])
    tracker.wait_for(30)
    assert first == second
    assert all(left == heavier for i, left, heavier in first if i < 2)
    assert any(left != heavier for i, left, heavier in first if i == 2)
