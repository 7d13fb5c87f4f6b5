"""A category that the reference has no row of stays itself."""

import numpy as np
import pytest
import xgboost as xgb

pd = pytest.importorskip("pandas")

CODES = np.arange(900) % 300
FRAME = pd.DataFrame({"level": pd.Categorical.from_codes(CODES, range(300)), "x": CODES % 2})
SEEN = CODES < 3


@pytest.mark.parametrize("kind", ["frame", "reordered", "codes"])
def test_a_binned_matrix_predicts_as_a_plain_one(kind):
    data, options = FRAME, {}
    if kind == "codes":
        data, options = FRAME.to_numpy(float), {"feature_types": ["c", "q"]}
    train = xgb.QuantileDMatrix(data[SEEN], 10.0 * CODES[SEEN] ** 2, **options)
    model = xgb.train({}, train, 3)
    if kind == "reordered":
        data = data.assign(level=data["level"].cat.reorder_categories(list(range(300))[::-1]))
    binned = xgb.QuantileDMatrix(data, ref=train, **options)
    np.testing.assert_array_equal(model.predict(binned), model.inplace_predict(data))


def test_the_cuts_stay_if_no_code_is_higher():
    train = xgb.QuantileDMatrix(FRAME)
    np.testing.assert_equal(
        xgb.QuantileDMatrix(FRAME[SEEN], ref=train).get_quantile_cut(), train.get_quantile_cut()
    )
