"""Fits on plain frames and arrays, which stock XGBoost can run too."""

import time
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray
from xgboost.sklearn import XGBRegressor

Array = NDArray[np.float64]
_TYPICAL: dict[str, Any] = {
    "learning_rate": 0.05,
    "subsample": 0.7,
    "max_depth": 8,
    "n_estimators": 1000,
}


class Rows(NamedTuple):
    """Rates with their weights, or totals with their offsets."""

    features: pd.DataFrame
    label: Array
    weight: Array | None = None
    base_margin: Array | None = None

    def matrix(self) -> xgboost.DMatrix:
        """Return them as XGBoost holds them."""
        fields = self._asdict()
        return xgboost.DMatrix(fields.pop("features"), enable_categorical=True, **fields)


def time_training(params: dict[str, Any], rounds: int, train: Rows, valid: Rows | None) -> float:
    """Return the seconds from data frame to model."""
    start = time.perf_counter()
    evals = [(valid.matrix(), "valid")] if valid else []
    xgboost.train(params, train.matrix(), rounds, evals=evals, verbose_eval=False)
    return time.perf_counter() - start


def xgboost_defaults(objective: str, train: Rows, test: pd.DataFrame) -> Array:
    """Predict with nothing set but the objective."""
    model = XGBRegressor(objective=objective, enable_categorical=True)
    return np.asarray(model.fit(*train[:2], sample_weight=train.weight).predict(test))


def xgboost_tuned(objective: str, train: Rows, valid: Rows, test: pd.DataFrame) -> Array:
    """Predict with the best of six settings, on labels and weights scaled to a mean of 1."""
    assert train.weight is not None
    unit, weight_unit = np.average(train.label, weights=train.weight), train.weight.mean()
    fit, check = (
        Rows(rows.features, rows.label / unit, rows.weight / weight_unit).matrix()
        for rows in (train, valid)
    )
    models = [
        xgboost.train(
            {"objective": objective, "eta": 0.05, "max_depth": depth, "min_child_weight": weight},
            fit,
            2000,
            evals=[(check, "valid")],
            early_stopping_rounds=50,
            verbose_eval=False,
        )
        for depth, weight in product((2, 4, 6), (1, 100))
    ]
    best = min(models, key=lambda model: model.best_score)
    return np.asarray(unit * best[: best.best_iteration + 1].inplace_predict(test))


def lightgbm_defaults(objective: str, train: Rows, test: pd.DataFrame) -> Array:
    """Predict with nothing set but the objective."""
    import lightgbm

    model = lightgbm.LGBMRegressor(objective=objective.split(":")[1], verbose=-1)
    return np.asarray(model.fit(*train[:2], sample_weight=train.weight).predict(test))


def _with_codes(frame: pd.DataFrame, categorical: list[str]) -> pd.DataFrame:
    return frame.assign(**{name: frame[name].cat.codes for name in categorical})


def catboost_defaults(objective: str, train: Rows, test: pd.DataFrame) -> Array:
    """Predict with nothing set but the loss. It has no Gamma, so that is Tweedie at 1.99.

    It fits no intercept under these losses and can diverge without one, so the labels are scaled
    to a mean of 1.
    """
    import catboost

    power = {"reg:tweedie": 1.5, "reg:gamma": 1.99}.get(objective)
    categorical = list(train.features.select_dtypes("category"))
    fit, new = (_with_codes(frame, categorical) for frame in (train.features, test))
    model = catboost.CatBoostRegressor(
        loss_function=f"Tweedie:variance_power={power}" if power else "Poisson",
        cat_features=categorical,
        silent=True,
        allow_writing_files=False,
    )
    unit = np.average(train.label, weights=train.weight)
    model.fit(fit, train.label / unit, sample_weight=train.weight)
    return np.asarray(unit * model.predict(new, prediction_type="Exponent"))


def many_levels(features: pd.DataFrame) -> list[str]:
    """Return the factors that have at least 100 levels."""
    factors = features.select_dtypes("category")
    return [name for name in factors if len(factors[name].cat.categories) >= 100]


def gpboost_effects(objective: str, train: Rows, test: pd.DataFrame) -> Array:
    """Predict with a random effect for each factor of many levels, and trees on the rest.

    The trees are GPBoost's default ones, with its line search, which frees them from the unit.
    """
    import gpboost

    assert train.weight is not None
    factors = many_levels(train.features)
    groups, new_groups = (
        np.column_stack([frame[name].cat.codes for name in factors])
        for frame in (train.features, test)
    )
    family = objective.split(":")[1]
    if family == "poisson":  # It takes only whole numbers, so the exposure becomes an offset.
        unit, effects = 1.0, gpboost.GPModel(group_data=groups, likelihood=family)
        rows = {"label": np.round(train.label * train.weight), "init_score": np.log(train.weight)}
        if (train.weight == 1).all():
            del rows["init_score"]
    else:
        unit = np.average(train.label, weights=train.weight)
        law = {"likelihood": "tweedie_fixed_p", "likelihood_additional_param": 1.5}
        law = law if family == "tweedie" else {"likelihood": family}
        effects = gpboost.GPModel(group_data=groups, weights=train.weight, **law)
        rows = {"label": train.label / unit}
    data = gpboost.Dataset(train.features.drop(columns=factors), **rows)
    model = gpboost.train({"line_search_step_length": True, "verbose": -1}, data, gp_model=effects)
    predicted = model.predict(test.drop(columns=factors), group_data_pred=new_groups)
    return np.asarray(unit * predicted["response_mean"])


def xgboost_typical(
    objective: str, train: Rows, valid: Rows, test: pd.DataFrame, penalty: dict[str, float]
) -> Array:
    """Predict with settings that people often arrive at, and early stopping."""
    model = XGBRegressor(objective=objective, **_TYPICAL, **penalty, early_stopping_rounds=50)
    model.fit(
        *train[:2],
        sample_weight=train.weight,
        eval_set=[valid[:2]],
        sample_weight_eval_set=[valid.weight],
        verbose=False,
    )
    return np.asarray(model.predict(test))


def lightgbm_typical(
    objective: str, train: Rows, valid: Rows, test: pd.DataFrame, penalty: dict[str, float]
) -> Array:
    """Predict with the same settings as `xgboost_typical`."""
    import lightgbm

    params = _TYPICAL | {name.replace("gamma", "min_split_gain"): penalty[name] for name in penalty}
    # Without the first two, it would neither sample nor use the depth.
    params |= {"subsample_freq": 1, "num_leaves": 256, "early_stopping_round": 50, "verbose": -1}
    rounds = int(params.pop("n_estimators"))
    fit, check = (lightgbm.Dataset(*rows[:2], weight=rows.weight) for rows in (train, valid))
    params["objective"] = objective.split(":")[1]
    return np.asarray(lightgbm.train(params, fit, rounds, valid_sets=[check]).predict(test))


def chimeraboost_defaults(objective: str, train: Rows, test: pd.DataFrame) -> Array:
    """Predict with nothing set but the loss. It stops early by itself, and refits on all rows."""
    import chimeraboost

    categorical = list(train.features.select_dtypes("category"))
    fit, new = (_with_codes(frame, categorical) for frame in (train.features, test))
    model = chimeraboost.ChimeraBoostRegressor(loss=objective.split(":")[1].title(), random_state=0)
    unit = np.average(train.label, weights=train.weight)
    model.fit(fit, train.label / unit, cat_features=categorical, sample_weight=train.weight)
    return np.asarray(unit * model.predict(new))


def _joined(train: Rows, valid: Rows) -> Rows:
    label, weight = (np.concatenate([train[i], valid[i]]) for i in (1, 2))
    return Rows(pd.concat([train.features, valid.features]), label, weight)


def lightgbm_optuna(objective: str, train: Rows, valid: Rows, test: pd.DataFrame) -> Array:
    """Predict with the best of 30 trials, each stopped early, after a refit on all rows."""
    import lightgbm
    import optuna

    whole = _joined(train, valid)
    assert whole.weight is not None
    unit, weight_unit = np.average(whole.label, weights=whole.weight), whole.weight.mean()
    shared = {"objective": objective.split(":")[1], "verbose": -1}
    shared |= {"bagging_freq": 1, "feature_pre_filter": False}
    fit, check, both = (
        lightgbm.Dataset(rows.features, rows.label / unit, weight=rows.weight / weight_unit)
        for rows in (train, valid, whole)
    )

    def loss(trial: optuna.Trial) -> float:
        trial.suggest_float("learning_rate", 0.03, 0.3, log=True)
        trial.suggest_int("num_leaves", 4, 256, log=True)
        trial.suggest_int("min_data_in_leaf", 2, 500, log=True)
        trial.suggest_float("feature_fraction", 0.4, 1)
        trial.suggest_float("bagging_fraction", 0.5, 1)
        trial.suggest_float("lambda_l2", 1e-3, 100, log=True)
        trial.suggest_float("cat_smooth", 1, 100, log=True)
        trial.suggest_int("min_data_per_group", 2, 200, log=True)
        params = shared | trial.params | {"early_stopping_round": 30}
        model = lightgbm.train(params, fit, 1000, valid_sets=[check])
        trial.set_user_attr("rounds", model.best_iteration)
        return float(min(model.best_score["valid_0"].values()))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(loss, n_trials=30)
    model = lightgbm.train(shared | study.best_params, both, study.best_trial.user_attrs["rounds"])
    return np.asarray(unit * np.asarray(model.predict(test)))


def glum_splines(objective: str, train: Rows, valid: Rows, test: pd.DataFrame) -> Array:
    """Predict by a GLM with a cubic spline for each number, and the best of five ridges."""
    import glum
    from sklearn.compose import make_column_transformer
    from sklearn.impute import MissingIndicator, SimpleImputer
    from sklearn.metrics import mean_tweedie_deviance
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, QuantileTransformer, SplineTransformer

    whole = _joined(train, valid)
    categorical = list(test.select_dtypes("category"))
    numeric = [name for name in test if name not in categorical]
    ranks = QuantileTransformer(n_quantiles=100, random_state=0)
    design = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), categorical),
        (make_pipeline(SimpleImputer(strategy="median"), ranks, SplineTransformer(8)), numeric),
        (MissingIndicator(features="all"), numeric),
        sparse_threshold=1,
    ).fit(whole.features)
    power = {"count:poisson": 1, "reg:tweedie": 1.5, "reg:gamma": 2}[objective]
    unit = np.average(whole.label, weights=whole.weight)

    def predict(alpha: float, rows: Rows, new: pd.DataFrame) -> Array:
        family = glum.TweedieDistribution(power)
        model = glum.GeneralizedLinearRegressor(family=family, link="log", alpha=alpha, l1_ratio=0)
        model.fit(design.transform(rows.features), rows.label / unit, sample_weight=rows.weight)
        return np.asarray(unit * model.predict(design.transform(new)))

    def loss(alpha: float) -> float:
        rate = predict(alpha, train, valid.features)
        return float(mean_tweedie_deviance(valid.label, rate, sample_weight=valid[2], power=power))

    return predict(min((1e-4, 1e-3, 1e-2, 1e-1, 1), key=loss), whole, test)
