"""What leaves `XGBTweedieRegressor` predicts what it does, or is refused."""

import mlflow
import numpy as np
import onnxmltools
import onnxruntime
import pandas as pd
import pytest
import shap
import treelite
import xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from scipy import sparse

from portfolios import portfolio
from steadyboost import XGBTweedieRegressor, XGBTweedieRegressorCV

X, Y, _ = portfolio()
X["zone"] = pd.Categorical(np.where(X["age"] > 1, 70, np.where(X["age"] > -1, 5, 30)))
X["urban"], X["period"] = X["power"] > 4, 2026031400 + X["power"].fillna(0).astype(int)
X.loc[::40, "region"] = None
QUOTES = X[:300].astype({"region": object, "zone": float})
QUOTES.loc[::7, "region"], QUOTES.loc[::5, "zone"], QUOTES.loc[::11, "zone"] = "abroad", 9, np.nan
NUMBERS = X[["years", "age", "power"]].fillna(0)


def fit(table=X, y=Y, **params):
    params = {"exposure": "years", "n_estimators": 15, "n_jobs": 1} | params
    mismatched = table[::-2], y[::2]  # Early stopping on these has rounds to drop.
    return XGBTweedieRegressor(**params).fit(table, y, eval_set=[mismatched])


def through_treelite(booster, features):
    return treelite.gtil.predict(treelite.frontend.from_xgboost(booster), features, nthread=1)


def through_onnx(booster, features):
    types = [("features", FloatTensorType([None, features.shape[1]]))]
    graph = onnxmltools.convert_xgboost(booster, initial_types=types).SerializeToString()
    return onnxruntime.InferenceSession(graph).run(None, {"features": features})[0]


@pytest.mark.parametrize("route", [through_treelite, through_onnx])
@pytest.mark.parametrize(
    "params",
    [
        {"power": 1, "credibility": 0},
        {"power": 2, "y": 1e-9 * (Y + 1)},
        {"y": 1e-9 * Y},
        {"max_cat_to_onehot": 1, "credibility": 0, "missing": 3},
        {"rate_drop": 0.3},
        {"num_parallel_tree": 2, "subsample": 0.5, "early_stopping_rounds": 2},
        {"table": sparse.csr_array(NUMBERS), "exposure": 0},
    ],
    ids=lambda params: " ".join(params),
)
def test_a_converted_booster_gives_the_estimators_rates(route, params):
    fitted, quotes = fit(**params), params.get("table", QUOTES)
    served = route(fitted.booster_for_codes(), fitted.features_of(quotes, as_codes=True))
    np.testing.assert_allclose(served.ravel(), fitted.predict_rate(quotes), rtol=2e-5)


@pytest.mark.parametrize(("route", "levels"), [(through_treelite, 1000), (through_onnx, 100)])
def test_a_converted_booster_keeps_sets_of_many_levels(route, levels):
    table = X.assign(town=pd.Categorical(np.arange(len(X)) % levels))
    sets = {"max_cat_to_onehot": 1, "max_cat_threshold": 1000, "credibility": 0}
    fitted, quotes = (
        fit(table, n_estimators=3, max_depth=2, **sets),
        table[:300].assign(town=range(-9, 291)),
    )
    served = route(fitted.booster_for_codes(), fitted.features_of(quotes, as_codes=True))
    np.testing.assert_allclose(served.ravel(), fitted.predict_rate(quotes), rtol=2e-5)


@pytest.mark.parametrize("params", [{"rate_drop": 0.3}, {"y": 1e-9 * Y}], ids=["dropout", "tiny"])
def test_a_booster_of_plain_numbers_converts_as_it_is(params):
    fitted = fit(NUMBERS.to_numpy(), exposure=0, **params)
    served = through_onnx(fitted.get_booster(), fitted.features_of(NUMBERS, as_codes=True))
    np.testing.assert_allclose(served.ravel(), fitted.predict_rate(NUMBERS), rtol=2e-5)


def test_converters_refuse_the_estimator_whose_exposure_they_would_drop():
    fitted = fit(NUMBERS.to_numpy(), exposure=0)
    with pytest.raises(ValueError, match="XGBTweedieRegressor"):
        onnxmltools.convert_xgboost(fitted, initial_types=[("X", FloatTensorType([None, 3]))])
    with pytest.raises(ValueError, match="must be of type"):
        treelite.frontend.from_xgboost(fitted)


def test_features_of_is_a_copy_without_the_exposure_in_the_order_of_training():
    fitted, table = fit(NUMBERS), NUMBERS[::-3].iloc[:, ::-1]
    pd.testing.assert_frame_equal(fitted.features_of(table), table[["age", "power"]])
    array = NUMBERS.to_numpy()
    features = fit(array, exposure=0).features_of(array)
    np.testing.assert_array_equal(features, array[:, 1:])
    assert not np.shares_memory(features, array)


@pytest.mark.parametrize("with_background", [False, True])
def test_shap_credits_the_right_columns(with_background):
    fitted, quotes = (fit(NUMBERS), NUMBERS[:200]) if with_background else (fit(), QUOTES)
    features = fitted.features_of(quotes)
    explainer = shap.TreeExplainer(fitted.get_booster(), features[:50] if with_background else None)
    explained = explainer(features)
    total = explained.base_values + explained.values.sum(axis=1)
    np.testing.assert_allclose(total, np.log(fitted.predict_rate(quotes)), atol=1e-4)
    assert explained.feature_names[np.abs(explained.values).mean(axis=0).argmax()] == "age"


def test_the_saved_file_serves_rates_through_the_plain_regressor(tmp_path):
    fitted, plain = fit(n_estimators=50, early_stopping_rounds=2), xgboost.XGBRegressor()
    fitted.save_model(tmp_path / "model.json")
    plain.load_model(tmp_path / "model.json")
    rates = plain.predict(fitted.features_of(QUOTES))
    np.testing.assert_array_equal(rates, fitted.predict_rate(QUOTES))


@pytest.fixture
def run(tmp_path):
    mlflow.set_tracking_uri(tmp_path.as_uri())
    with mlflow.start_run(experiment_id=mlflow.create_experiment("pricing")) as active:
        yield active.info.run_id
    mlflow.xgboost.autolog(disable=True)
    mlflow.set_tracking_uri(None)


def test_mlflow_serves_a_logged_estimator_whole(run):
    fitted = fit(handle_unknown="error", missing=3)
    uri = mlflow.xgboost.log_model(fitted, name="model", pip_requirements=[]).model_uri
    served = mlflow.pyfunc.load_model(uri)
    np.testing.assert_array_equal(served.predict(X.iloc[:, ::-1]), fitted.predict(X))
    with pytest.raises(ValueError, match="'region' has 'abroad'"):
        served.predict(QUOTES)


def test_the_tuned_estimator_with_a_baseline_takes_the_same_routes(run):
    mlflow.xgboost.autolog(log_datasets=False, importance_types=[])
    table, quotes = (each.assign(old=np.exp(each["age"] / 2)) for each in (X, QUOTES))
    fitted = XGBTweedieRegressorCV(1.5, "years", 2, baseline="old", n_estimators=9, n_jobs=1)
    fitted.fit(table, Y)
    assert mlflow.get_run(run).outputs.model_outputs == []
    uri = mlflow.xgboost.log_model(fitted, name="model", pip_requirements=[]).model_uri
    served = mlflow.pyfunc.load_model(uri).predict(quotes)
    np.testing.assert_array_equal(served, fitted.predict(quotes))
    codes = fitted.features_of(quotes, as_codes=True)
    factors = through_treelite(fitted.booster_for_codes(), codes).ravel()
    np.testing.assert_allclose(factors * quotes["old"], fitted.predict_rate(quotes), rtol=2e-5)


@pytest.mark.parametrize("power", [1.5, "auto"])
def test_mlflows_autolog_records_the_scores_but_no_inner_model(run, power):
    mlflow.xgboost.autolog(log_datasets=False, importance_types=[])
    fitted = fit(power=power)
    recorded = mlflow.get_run(run)
    assert recorded.outputs.model_outputs == []
    (scores,) = fitted.evals_result()["validation_0"].values()
    assert scores[-1] in recorded.data.metrics.values()
