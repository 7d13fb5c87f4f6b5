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


@pytest.mark.filterwarnings("ignore:Found embedded NUL")
@pytest.mark.parametrize("names", [[""], ["é", "", "a😀", "b"], ["a\0b", "c"], [b"a", b"bc"]])
@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]"])
def test_the_names_of_categories_arrive_whole(names, dtype):
    pytest.importorskip("pyarrow")
    index = pd.Index([names[0] * 2, *names], dtype)[1:]  # A slice shares its parent's buffers.
    matrix = xgb.DMatrix(pd.DataFrame({"a": pd.Categorical.from_codes(range(len(names)), index)}))
    ((_, stored),) = matrix.get_categories(export_to_arrow=True).to_arrow()
    assert stored.to_pylist() == [n if isinstance(n, str) else n.decode() for n in names]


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
