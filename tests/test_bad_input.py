"""Input with no meaning gets an error that names it, and the model stays as it was."""

import numpy as np
import pytest
import xgboost
from xgboost.core import XGBoostError

from samples import FAMILY, claims, objective_name, tweedie

FEATURES, LABEL, EXPOSURE = claims(200, zeros=False)


def replaced(values, row, value):
    return np.where(np.arange(len(values)) == row, value, values)


@pytest.mark.parametrize(("value", "shown"), [(np.nan, "nan"), (np.inf, "inf"), (1e39, "inf")])
@pytest.mark.filterwarnings("ignore:overflow encountered in cast")
def test_a_meaningless_offset_is_refused_wherever_it_enters(value, shown):
    offset = replaced(np.log(EXPOSURE), 17, value)
    fitted = xgboost.XGBRegressor(objective="count:poisson", n_estimators=1).fit(FEATURES, LABEL)
    for enter in (
        lambda: xgboost.DMatrix(FEATURES, LABEL, base_margin=offset),
        lambda: xgboost.QuantileDMatrix(FEATURES, LABEL, base_margin=offset),
        lambda: fitted.predict(FEATURES, base_margin=offset),
        lambda: fitted.fit(FEATURES, LABEL, base_margin=offset),
    ):
        with pytest.raises(XGBoostError, match=f"`base_margin`.*{shown} at row 17"):
            enter()


@pytest.mark.parametrize("params", FAMILY, ids=objective_name)
def test_an_event_without_exposure_is_refused_in_training_and_evaluation(params):
    data = xgboost.DMatrix(FEATURES, LABEL, base_margin=np.log(EXPOSURE))
    model = xgboost.train(params, data, 3)
    saved = model.save_raw()
    data.set_base_margin(replaced(np.log(EXPOSURE), 17, -np.inf))
    for use in (lambda: model.update(data, 3), lambda: model.eval(data)):
        with pytest.raises(XGBoostError, match="`base_margin` is -inf at row 17"):
            use()
    assert model.save_raw() == saved

    data.set_weight(replaced(np.ones(200), 17, 0))
    model.update(data, 3)
    assert np.isfinite(model.predict(data)).all()


@pytest.mark.parametrize(
    ("params", "value"),
    [*((params, -1000) for params in FAMILY), ({"objective": "reg:gamma"}, 0), (tweedie(2), 0)],
)
def test_a_bad_label_is_named_and_leaves_no_trace(params, value):
    data = xgboost.DMatrix(FEATURES, replaced(LABEL, 17, value))
    model = xgboost.Booster(params, [data])
    with pytest.raises(XGBoostError, match=f"label must be.*Found {value} at row 17"):
        model.update(data, 0)
    data.set_label(LABEL)
    model.update(data, 0)
    np.testing.assert_array_equal(model.predict(data), xgboost.train(params, data, 1).predict(data))
