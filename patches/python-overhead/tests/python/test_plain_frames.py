"""The short cuts for frames and feature names change no result."""

import numpy as np
import pytest
import xgboost as xgb

pd = pytest.importorskip("pandas")


@pytest.mark.parametrize("n_rows", [1, 50, 10_001])
@pytest.mark.parametrize(
    "dtypes", [["f4"] * 3, ["i2"] * 3, ["f8", "u1", "i8"], ["f2", "Int32", "f4"]]
)
def test_a_frame_is_read_as_its_array_is(n_rows, dtypes):
    values = np.random.default_rng(0).integers(1, 100, (2 * n_rows, 3))
    frame = pd.DataFrame(values).astype(dict(enumerate(dtypes)))[::2]
    np.testing.assert_array_equal(xgb.DMatrix(frame).get_data().toarray(), values[::2])


def test_a_missing_category_is_missing():
    frame = pd.DataFrame({"a": pd.Categorical(["u", None, "v"])})
    stored = xgb.DMatrix(frame, enable_categorical=True).get_data()
    assert (stored.indptr.tolist(), stored.data.tolist()) == ([0, 1, 1, 2], [0, 1])


@pytest.mark.parametrize("renamed", ["matrix", "booster"])
def test_names_are_checked_again_after_a_change(renamed):
    matrix = xgb.DMatrix(np.eye(2), [0, 1], feature_names=["a", "é"])
    booster = xgb.train({}, matrix, 2)
    assert booster.feature_names == ["a", "é"]
    (matrix if renamed == "matrix" else booster).feature_names = ["é", "a"]
    with pytest.raises(ValueError, match="feature_names mismatch"):
        booster.update(matrix, 2)


def test_a_matrix_needs_no_hash_and_equal_ones_are_checked_apart():
    class Equal(xgb.DMatrix):
        def __eq__(self, other):
            return True

    booster = xgb.train({}, Equal(np.eye(2), [0, 1], feature_names=["a", "b"]), 2)
    with pytest.raises(ValueError, match="feature_names mismatch"):
        booster.update(Equal(np.eye(2), [0, 1], feature_names=["b", "a"]), 2)


def test_a_model_that_is_continued_brings_its_own_names():
    first, second = (xgb.DMatrix(np.eye(2), [0, 1], feature_names=list(n)) for n in ("ab", "ba"))
    with pytest.raises(ValueError, match="feature_names mismatch"):
        xgb.train({}, second, 1, xgb_model=xgb.train({}, first, 1))
