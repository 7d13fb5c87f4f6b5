"""Input with no meaning gets an error that names it, and the model stays as it was."""

import numpy as np
import pandas as pd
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


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(
    ("params", "bad"),
    [
        *((params, -5) for params in FAMILY),
        ({"objective": "binary:logistic"}, 2),
        ({"objective": "binary:hinge"}, 2),
        ({"objective": "multi:softprob", "num_class": 2}, 2),
        ({"objective": "reg:squaredlog1perror"}, -5),
    ],
    ids=str,
)
def test_labels_are_checked_in_any_round(params, bad, in_place):
    features, label = claims(50)[0], np.ones(50)
    data = xgboost.DMatrix(features, label)
    model = xgboost.Booster(params | {"subsample": 0.9}, [data])
    model.update(data, 0)
    before, label[7] = model.save_raw(), bad
    data = data if in_place else xgboost.DMatrix(features)
    data.set_label(label)
    for _ in range(2):
        with pytest.raises(xgboost.core.XGBoostError, match="label must"):
            model.update(data, 1)
    assert model.save_raw() == before


def test_labels_are_checked_again_under_a_new_power():
    data = xgboost.DMatrix(*claims(50)[:2])
    model = xgboost.Booster(tweedie(1.5), [data])
    model.update(data, 0)
    model.set_param("tweedie_variance_power", 2)
    with pytest.raises(xgboost.core.XGBoostError, match="label must be positive"):
        model.update(data, 1)


@pytest.mark.parametrize("matrix", [xgboost.DMatrix, xgboost.QuantileDMatrix])
def test_a_monotone_constraint_on_a_categorical_feature_is_refused(matrix):
    features, label, _ = claims(200)
    frame = pd.DataFrame(
        {"age": features[:, 0], "band": pd.cut(features[:, 1], 3, labels=[*"abc"])}
    )
    data = matrix(frame, label, enable_categorical=True)
    with pytest.raises(xgboost.core.XGBoostError, match="categorical feature `band`"):
        xgboost.train({"monotone_constraints": {"band": -1}}, data, 1)
    model = xgboost.train({"monotone_constraints": {"age": 1}}, data, 5)
    ordered = frame.assign(age=np.sort(frame["age"]), band=frame["band"].iloc[[0] * 200].array)
    assert (np.diff(model.inplace_predict(ordered)) >= 0).all()
