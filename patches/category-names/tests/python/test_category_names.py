"""Codes stand for the same names in every batch, on every worker and in further training."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xgboost as xgb

pd = pytest.importorskip("pandas")

CODES = np.arange(120) % 3
NAMES = ["car", "van", "bus"]


def frame(names):
    return pd.DataFrame({"x": 1.0, "kind": pd.Categorical.from_codes(CODES, names)})


class Batches(xgb.DataIter):
    def __init__(self, frames, **options):
        self.frames, self.left = frames, list(frames)
        super().__init__(**options)

    def reset(self):
        self.left = list(self.frames)

    def next(self, input_data):
        if not self.left:
            return False
        input_data(data=self.left.pop(0), label=CODES)
        return True


@pytest.mark.parametrize("matrix", [xgb.QuantileDMatrix, xgb.ExtMemQuantileDMatrix, xgb.DMatrix])
@pytest.mark.parametrize("last", [["car", "bus", "van"], ["car", "cab", "bus"], [0, 1, 2]], ids=str)
def test_batches_that_differ_are_refused(matrix, last, tmp_path):
    options = {} if matrix is xgb.QuantileDMatrix else {"cache_prefix": str(tmp_path / "cache")}
    assert matrix(Batches([frame(NAMES)] * 3, **options)).num_row() == 360
    with pytest.raises(ValueError, match=r"categories of feature 1 .* the first batch"):
        matrix(Batches([frame(NAMES), frame(NAMES), frame(last)], **options))


def test_further_training_is_refused_until_the_categories_are_matched():
    data = xgb.DMatrix(frame(NAMES), CODES)
    model = xgb.train({}, data, 2)
    other = frame(NAMES).astype({"kind": str}).astype({"kind": "category"})
    with pytest.raises(ValueError, match="code 0 stands for `bus` here, and for `car` there"):
        xgb.train({}, xgb.DMatrix(other, CODES), 2, xgb_model=model)

    matched = xgb.DMatrix(other, CODES, feature_types=model.get_categories())
    first, second = (xgb.train({}, each, 2, xgb_model=model) for each in (data, matched))
    assert first.get_dump() == second.get_dump()


def test_numbers_are_compared_by_value():
    narrow, wide = (xgb.DMatrix(frame(np.array([5, 7, 9], t)), CODES) for t in ("i4", "i8"))
    model = xgb.Booster({}, [narrow])
    for data in (narrow, wide):
        model.boost(data, 0, grad=CODES - 1.0, hess=np.ones(120))
    assert model.num_boosted_rounds() == 2


def test_a_matrix_that_was_matched_to_other_categories_is_refused():
    model = xgb.train({}, xgb.DMatrix(frame(NAMES), CODES), 2)
    reference = xgb.DMatrix(frame(sorted(NAMES))).get_categories()
    with pytest.raises(ValueError, match="differ from those of the model"):
        model.predict(xgb.DMatrix(frame(NAMES), feature_types=reference))


def test_workers_that_differ_are_refused():
    tracker = xgb.RabitTracker(n_workers=2, host_ip="127.0.0.1")
    tracker.start()

    def work(names):
        with xgb.collective.CommunicatorContext(**tracker.worker_args()):
            xgb.train({"nthread": 1}, xgb.DMatrix(frame(NAMES), CODES), 1)
            with pytest.raises(ValueError, match="workers list different categories"):
                xgb.train({"nthread": 1}, xgb.DMatrix(frame(names), CODES), 1)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [NAMES, sorted(NAMES)]))
    tracker.wait_for(30)
