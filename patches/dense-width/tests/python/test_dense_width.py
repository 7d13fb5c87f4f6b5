"""Only sparse data may have fewer columns than the model."""

import numpy as np
import pytest
import xgboost as xgb
from scipy import sparse

X = np.random.default_rng(0).normal(size=(200, 3))


@pytest.mark.filterwarnings("ignore:.*gblinear")
@pytest.mark.parametrize("booster", ["gbtree", "gblinear"])
@pytest.mark.parametrize("options", [{}, {"pred_contribs": True}], ids=str)
def test_a_short_dense_matrix_is_refused(booster, options):
    model = xgb.train({"booster": booster}, xgb.DMatrix(X, X.sum(axis=1)), 3)
    short = xgb.DMatrix(X[:, 1:], X[:, 0])
    for data in (short, short.slice([0, 1]), xgb.QuantileDMatrix(X[:, 1:])):
        with pytest.raises(ValueError, match="Number of columns does not match"):
            model.predict(data, **options)
    with pytest.raises(ValueError, match="Number of columns does not match"):
        model.eval(short)


def test_a_sparse_matrix_may_leave_out_its_last_columns():
    model = xgb.train({}, xgb.DMatrix(X, X.sum(axis=1)), 3)
    np.testing.assert_array_equal(
        model.predict(xgb.DMatrix(sparse.csr_matrix(X[:, :2]))),
        model.inplace_predict(X * [1, 1, np.nan]),
    )
