"""`missing` does not silently merge a named category with the gaps, or with another."""

import numpy as np
import pytest
import xgboost as xgb

pd = pytest.importorskip("pandas")

NAMES = ["courier", "family", "trade"]
CODES = np.arange(300) % 3
WHOLE = pd.DataFrame({"use": pd.Categorical.from_codes(CODES, NAMES)})
GAPS = WHOLE.where(np.arange(300)[:, None] % 5 != 0)
REORDERED = WHOLE["use"].cat.reorder_categories(["trade", "courier", "family"]).to_frame()
Y = 2.0**CODES


def fit(data, missing, matrix=xgb.DMatrix):
    model = xgb.train({"eta": 1, "lambda": 0}, matrix(data, Y, missing=missing), 2)
    return xgb.Booster(model_file=model.save_raw())


@pytest.mark.parametrize("matrix", [xgb.DMatrix, xgb.QuantileDMatrix])
@pytest.mark.parametrize("missing", [0, 2])
def test_a_category_cannot_share_the_gaps(matrix, missing):
    with pytest.raises(ValueError, match=f"the category `{NAMES[missing]}` of feature `use`"):
        fit(GAPS, missing, matrix)


@pytest.mark.parametrize(
    ("trained", "data", "missing"),
    [(0, GAPS, 0), (0, REORDERED, 0), (0, WHOLE, np.nan), (0, WHOLE, 1), (np.nan, WHOLE, 0)],
)
def test_a_change_in_what_counts_as_missing_is_refused(trained, data, missing):
    model = fit(WHOLE, trained)
    with pytest.raises(ValueError, match="`missing=0`"):
        model.inplace_predict(data, missing=missing)
    with pytest.raises(ValueError, match="`missing=0`"):
        model.predict(xgb.DMatrix(data, missing=missing))


@pytest.mark.parametrize("missing", [0, 1, -1, 3])
def test_a_category_that_is_alone_in_counting_as_missing_keeps_its_value(missing):
    predicted = fit(WHOLE, missing).inplace_predict(WHOLE, missing=missing)
    np.testing.assert_allclose(predicted, Y, rtol=1e-5)
