"""Zeros cannot change between being values and being missing."""

import json
import pickle

import numpy as np
import pytest
import xgboost as xgb
from scipy import sparse

RNG = np.random.default_rng(0)
X = RNG.poisson(0.5, (1000, 3)).astype(float)
Y = X[:, 0] - X[:, 1] + RNG.normal(size=1000)
BLANKED = np.where(X == 0, np.nan, X)
USES = {
    "in place": lambda model, data: model.inplace_predict(data),
    "matrix": lambda model, data: model.predict(xgb.DMatrix(data)),
    "slice": lambda model, data: model.predict(xgb.DMatrix(data).slice(list(range(50)))),
    "quantiles": lambda model, data: model.predict(xgb.QuantileDMatrix(data)),
    "contributions": lambda model, data: model.predict(xgb.DMatrix(data), pred_contribs=True),
    "evaluation": lambda model, data: model.eval(xgb.DMatrix(data, Y)),
    "training": lambda model, data: xgb.train({}, xgb.DMatrix(data, Y), 1, xgb_model=model),
}


def fit(data, matrix=xgb.DMatrix, params=None, **options):
    return xgb.train(params or {}, matrix(data, Y, **options), 5)


@pytest.mark.parametrize("matrix", [xgb.DMatrix, xgb.QuantileDMatrix])
@pytest.mark.parametrize("use", USES)
def test_the_other_form_is_refused(matrix, use):
    with pytest.raises(ValueError, match=r"Feature \d .* this sparse matrix leaves it out"):
        USES[use](fit(X, matrix), sparse.csr_matrix(X))
    for model in (fit(sparse.csr_matrix(X), matrix), fit(X, matrix, missing=0)):
        with pytest.raises(ValueError, match=r"Feature \d .* has zeros in this dense input"):
            USES[use](model, X)


def test_the_record_follows_the_model():
    model = fit(X)
    saved = [xgb.Booster(model_file=model.save_raw(kind)) for kind in ("json", "ubj")]
    for copy in (*saved, pickle.loads(pickle.dumps(model)), model[1:]):
        assert copy.attributes() == {}
        with pytest.raises(ValueError, match="sparse matrix"):
            copy.inplace_predict(sparse.csr_matrix(X))


def test_the_same_meaning_in_another_form_passes():
    model = fit(sparse.csr_matrix(X))
    expected = model.inplace_predict(sparse.csr_matrix(X))
    np.testing.assert_array_equal(model.inplace_predict(X, missing=0), expected)
    np.testing.assert_array_equal(model.inplace_predict(BLANKED), expected)

    model, with_zeros = fit(X), sparse.csr_matrix(X + 1)
    with_zeros.data -= 1
    np.testing.assert_array_equal(model.inplace_predict(with_zeros), model.inplace_predict(X))


def test_where_training_shows_nothing_zeros_that_are_left_out_are_missing():
    with_gaps = np.where(RNG.random(X.shape) < 0.1, np.nan, X)
    unrecorded = json.loads(fit(X).save_raw("json"))
    unrecorded["learner"]["attributes"] = {}
    earlier = xgb.Booster(model_file=bytearray(json.dumps(unrecorded).encode()))
    for model in (fit(with_gaps), fit(X + 1), earlier):
        np.testing.assert_array_equal(
            model.inplace_predict(sparse.csr_matrix(X)), model.inplace_predict(BLANKED)
        )


def test_a_model_that_treats_the_two_alike_takes_both():
    flag = np.where(X[:, :1] > 0, -1.0, 0.0)  # Zero is the highest value and the most common.
    model = fit(flag)
    assert model.get_score()
    np.testing.assert_array_equal(
        model.inplace_predict(sparse.csr_matrix(flag)), model.inplace_predict(flag)
    )
