"""A column cannot change between numbers and categories."""

import numpy as np
import pytest
import xgboost as xgb

pd = pytest.importorskip("pandas")

NUMBERS = pd.DataFrame({"band": 10 * (np.arange(200) % 4), "x": np.arange(200.0) % 7})
CATEGORIES = NUMBERS.astype({"band": "category"})
CODES = NUMBERS.assign(band=CATEGORIES["band"].cat.codes)
Y = NUMBERS.sum(axis=1)
USES = {
    "in place": lambda model, data: model.inplace_predict(data),
    "matrix": lambda model, data: model.predict(xgb.DMatrix(data)),
    "leaves": lambda model, data: model.predict(xgb.DMatrix(data), pred_leaf=True),
    "evaluation": lambda model, data: model.eval(xgb.DMatrix(data, Y)),
    "training": lambda model, data: xgb.train({}, xgb.DMatrix(data, Y), 1, xgb_model=model),
}


@pytest.mark.parametrize("use", USES)
def test_a_change_of_kind_is_refused(use):
    for trained_on in (NUMBERS, NUMBERS.to_numpy()):
        with pytest.raises(ValueError, match="was numerical in training, but is categorical"):
            USES[use](xgb.train({}, xgb.DMatrix(trained_on, Y), 3), CATEGORIES)
    with pytest.raises(ValueError, match="categorical"):
        USES[use](xgb.train({}, xgb.DMatrix(CATEGORIES, Y), 3), NUMBERS)


@pytest.mark.filterwarnings("ignore:.*gblinear")
def test_the_linear_booster_refuses_categories():
    model = xgb.train({"booster": "gblinear"}, xgb.DMatrix(NUMBERS, Y), 3)
    with pytest.raises(ValueError, match="categorical"):
        model.predict(xgb.DMatrix(CATEGORIES))


def test_codes_and_their_categories_still_serve_for_each_other():
    declared = xgb.DMatrix(CODES, Y, feature_types=["c", "q"])
    for data in (declared, xgb.DMatrix(CATEGORIES, Y)):
        model = xgb.train({}, data, 3)
        expected = model.predict(declared)
        np.testing.assert_array_equal(model.inplace_predict(CATEGORIES), expected)
        np.testing.assert_array_equal(model.inplace_predict(CODES.to_numpy()), expected)
