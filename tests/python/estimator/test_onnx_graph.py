"""The ONNX graph predicts what the booster does."""

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
import xgboost

from steadyboost import XGBTweedieRegressor, to_onnx


def sample(levels):
    rng = np.random.default_rng(0)
    district, brand = rng.integers(0, levels, 12_000), rng.integers(0, 30, 12_000)
    age = rng.normal(size=12_000)
    effects = rng.normal(0, 0.5, levels)[district] + rng.normal(0, 0.5, 30)[brand]
    frame = pd.DataFrame({"district": district.astype(str), "brand": brand.astype(str), "age": age})
    return frame.mask(rng.random(frame.shape) < 0.05), rng.poisson(2 * np.exp(effects + 0.3 * age))


@pytest.mark.parametrize(
    ("levels", "params"),
    [(5, {}), (1000, {}), (5, {"gamma": 1e9}), (50, {"rate_drop": 0.3}), (50, {"credibility": 0})],
    ids=str,
)
def test_the_graph_gives_the_estimators_rates(levels, params):
    frame, counts = sample(levels)
    model = XGBTweedieRegressor(power=1, n_estimators=20, **params).fit(frame, counts)
    graph = to_onnx(model.get_booster())
    onnx.checker.check_model(graph)
    frame.loc[:50, "district"] = "new"
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    rates = session.run(["rates"], {"codes": model.features_of(frame, as_codes=True)})[0]
    np.testing.assert_allclose(rates.ravel(), model.predict_rate(frame), rtol=1e-5)


def test_what_the_graph_cannot_hold_is_refused():
    x, y = np.arange(20.0).reshape(10, 2), np.arange(1.0, 11)
    with pytest.raises(TypeError, match="takes a booster"):
        to_onnx(XGBTweedieRegressor().fit(x, y))
    for objective, label in (("reg:squarederror", y), ("count:poisson", x)):
        with pytest.raises(ValueError, match="trees with one output"):
            to_onnx(xgboost.train({"objective": objective}, xgboost.DMatrix(x, label), 2))
