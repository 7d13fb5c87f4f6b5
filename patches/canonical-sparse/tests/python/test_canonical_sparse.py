"""A SciPy matrix means what SciPy says, however its entries are stored."""

import numpy as np
import pytest
import xgboost as xgb
from scipy import sparse

RNG = np.random.default_rng(0)
X = RNG.integers(1, 50, (400, 4)) * [1.0, 2, 100, 1000]
Y = X[:, 0] + X[:, 2] / 100
UNSORTED = sparse.csr_matrix(X[:, ::-1])[:, [3, 2, 1, 0]]
# Each row names the first column twice and the second not at all, so it has four entries.
REPEATED = sparse.csr_matrix((X.ravel(), np.tile([0, 0, 2, 3], 400), np.arange(0, 1601, 4)))


@pytest.mark.parametrize("matrix", [xgb.DMatrix, xgb.QuantileDMatrix])
@pytest.mark.parametrize("data", [UNSORTED, REPEATED, REPEATED.tocsc()], ids=range(3))
def test_it_gives_the_model_of_the_canonical_matrix(matrix, data):
    indices, canonical = data.indices.copy(), sparse.csr_matrix(data.toarray())
    first, second = (xgb.train({}, matrix(each, Y), 3) for each in (data, canonical))
    assert first.get_dump(with_stats=True) == second.get_dump(with_stats=True)
    np.testing.assert_array_equal(first.predict(matrix(data)), first.inplace_predict(canonical))
    np.testing.assert_array_equal(data.indices, indices)


def test_repeated_entries_add_up_in_place():
    model = xgb.train({}, xgb.DMatrix(X, Y), 3)
    np.testing.assert_array_equal(
        model.inplace_predict(REPEATED), model.inplace_predict(REPEATED.toarray(), missing=0)
    )


@pytest.mark.parametrize(
    ("matrix", "data", "problem"),
    [
        (xgb.DMatrix, REPEATED, "column 0 more than once"),
        (xgb.QuantileDMatrix, REPEATED, "column 0 more than once"),
        (xgb.QuantileDMatrix, UNSORTED, "column 2 out of order"),
    ],
)
def test_the_library_refuses_what_it_cannot_read(matrix, data, problem):
    data = data.copy()
    data.has_canonical_format = True  # This hands it to the library as a C caller would.
    with pytest.raises(ValueError, match=problem):
        matrix(data, Y)
