"""A frame's categories are matched with the model's by name, however many there are."""

import numpy as np
import pytest
import xgboost as xgb

pd = pytest.importorskip("pandas")

LEVELS = 2000
NAMES = {
    "text": np.array(["", *(f"é{i}" for i in range(1, LEVELS))], object),
    "integers": np.arange(LEVELS) * 2**40 - 2**45,
}


@pytest.fixture(scope="module", params=NAMES)
def fitted(request):
    rng = np.random.default_rng(0)
    names, codes = rng.permutation(NAMES[request.param]), np.arange(3 * LEVELS) % LEVELS
    frame = pd.DataFrame({"x": rng.random(len(codes))})
    frame["a"] = frame["b"] = pd.Categorical.from_codes(codes, names)
    frame["a"] = frame["a"].array[rng.permutation(len(codes))]
    params = {"max_cat_to_onehot": 1, "max_cat_threshold": LEVELS}
    return xgb.train(params, xgb.DMatrix(frame, rng.random(len(codes))), 4), frame


@pytest.mark.parametrize("n_names", [1, 100, 1000, LEVELS])
def test_names_in_any_order_get_the_models_codes(fitted, n_names):
    booster, frame = fitted
    names = np.random.default_rng(1).permutation(frame["b"].cat.categories)[:n_names]
    rows = frame[frame["b"].isin(names)]
    codes = rows.assign(a=rows["a"].cat.codes, b=rows["b"].cat.codes).to_numpy()
    rows = rows.assign(b=rows["b"].cat.set_categories(names))
    expected = booster.inplace_predict(codes)
    np.testing.assert_array_equal(booster.inplace_predict(rows), expected)
    np.testing.assert_array_equal(booster.predict(xgb.DMatrix(rows)), expected)


@pytest.mark.parametrize("n_names", [100, LEVELS])
def test_an_unknown_name_is_refused(fitted, n_names):
    booster, frame = fitted
    names = frame["b"].cat.categories[:n_names]
    unknown = "7" if isinstance(names[0], str) else 7
    rows = frame.assign(b=frame["b"].cat.set_categories([*names, unknown]))
    with pytest.raises(ValueError, match=r"not in the training set for the 2th .*`7`"):
        booster.inplace_predict(rows)


def test_a_column_of_another_type_is_refused(fitted):
    booster, frame = fitted
    names = np.arange(LEVELS, dtype=np.int16)
    with pytest.raises(ValueError, match="index type must match"):
        booster.inplace_predict(frame.assign(b=frame["b"].cat.rename_categories(names)))
