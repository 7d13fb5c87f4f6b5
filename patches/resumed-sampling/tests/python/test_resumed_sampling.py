"""Training that goes on from a file draws new samples."""

import numpy as np
import pytest
import xgboost as xgb

X = np.random.default_rng(0).uniform(size=(300, 6))
DATA = xgb.DMatrix(X, X.sum(axis=1))


def one_tree_at_a_time(params):
    saved = None
    for _ in range(20):
        saved = xgb.train(params, DATA, 1, xgb_model=saved).save_raw()
    return xgb.Booster(model_file=saved)


@pytest.mark.parametrize("seed", [{}, {"seed": 7}], ids=str)
def test_the_columns_and_rows_change(seed):
    assert len(one_tree_at_a_time({"colsample_bytree": 0.5} | seed).get_score()) == 6
    trees = one_tree_at_a_time({"subsample": 0.5} | seed).get_dump(with_stats=True)
    assert len({tree.split("cover=")[1].split()[0] for tree in trees}) > 5


def test_the_seed_decides_the_draws():
    first, again, other = (
        one_tree_at_a_time({"subsample": 0.5, "seed": seed}).get_dump() for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_booster_in_memory_goes_on_as_one_run():
    params = {"subsample": 0.5, "seed": 3}
    resumed = xgb.train(params, DATA, 2, xgb_model=xgb.train(params, DATA, 2))
    assert resumed.get_dump() == xgb.train(params, DATA, 4).get_dump()
