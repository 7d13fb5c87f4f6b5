"""Libraries that are built on XGBoost, used as their own guides do."""

import numpy as np
import optuna
import pandas as pd
import pytest
import shap
import xgboost
from optuna_integration import XGBoostPruningCallback

import steadyboost
from samples import claims


@pytest.mark.parametrize("with_offset", [False, True])
def test_shap_values_add_up_to_the_log_rate(with_offset):
    features, label, exposure = claims(zeros=True)
    model = xgboost.XGBRegressor(objective="count:poisson", n_estimators=20)
    model.fit(features, label, base_margin=np.log(exposure) if with_offset else None)
    for background in (None, features[:50]):
        explained = shap.TreeExplainer(model, background)(features[:100])
        assert np.abs(explained.values).max() > 0.1
        total = explained.base_values + explained.values.sum(axis=1)
        np.testing.assert_allclose(total, np.log(model.predict(features[:100])), atol=1e-4)


def test_shap_explains_the_estimators_rates():
    features, label, exposure = claims(zeros=True)
    frame = pd.DataFrame(features, columns=list("abcd"))
    model = steadyboost.XGBTweedieRegressor(exposure="years", n_estimators=20)
    model.fit(frame.assign(years=exposure), label)
    explained = shap.TreeExplainer(model)(frame)
    total = explained.base_values + explained.values.sum(axis=1)
    np.testing.assert_allclose(total, np.log(model.predict_rate(frame)), atol=1e-4)


def test_optuna_tunes_and_prunes_on_our_metric():
    features, label, exposure = claims(zeros=True)
    train, valid = (
        xgboost.DMatrix(features[i::2], label[i::2], base_margin=np.log(exposure[i::2]))
        for i in range(2)
    )

    def objective(trial):
        params = {"objective": "reg:tweedie", "eval_metric": "tweedie-deviance@1.5"}
        params["credibility"] = trial.suggest_float("credibility", 0.1, 10, log=True)
        params["eta"] = trial.suggest_float("eta", 0.001, 0.3, log=True)
        pruning = XGBoostPruningCallback(trial, "valid-tweedie-deviance@1.5")
        options = {"evals": [(valid, "valid")], "callbacks": [pruning], "verbose_eval": False}
        return xgboost.train(params, train, 20, early_stopping_rounds=20, **options).best_score

    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    study.optimize(objective, n_trials=15)
    assert study.get_trials(states=[optuna.trial.TrialState.PRUNED])
    assert study.best_params["eta"] > 0.03
