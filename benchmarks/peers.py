"""One timed fit and prediction, in whichever library this process is for."""

import importlib
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

#: The keys are ``data`` and ``label``, and ``weight`` or ``base_margin`` if there are any.
Fields = dict[str, Any]
Predictor = Callable[[Any], Any]

_PATIENCE = 10
_FOLDS = 3
_SECONDS = 0.03


class Job(NamedTuple):
    """What to train. `params` are in XGBoost's terms."""

    params: dict[str, Any]
    rounds: int
    train: Fields
    valid: Fields
    #: "DMatrix", "QuantileDMatrix", "cv", "scikit-learn" or "early stopping".
    interface: str


class Times(NamedTuple):
    """Seconds, and the process's peak of resident bytes. `cv` leaves no model to predict with."""

    train: float
    batch: float
    row: float
    memory: float


def _fit_estimator(estimator: Any, job: Job) -> Predictor:
    names = {"eta": "learning_rate", "lambda": "reg_lambda", "min_split_loss": "gamma"}
    params = {(names | {"nthread": "n_jobs"}).get(k, k): v for k, v in job.params.items()}
    model = estimator(n_estimators=job.rounds, **params).fit(
        job.train["data"],
        job.train["label"],
        sample_weight=job.train.get("weight"),
        eval_set=[(job.valid["data"], job.valid["label"])],
        sample_weight_eval_set=[job.valid.get("weight")],
        verbose=False,
    )
    predict: Predictor = model.predict
    return predict


def _fit_xgboost(library: str, job: Job) -> Predictor | None:
    """Train XGBoost, or hessboost, which has its interface apart from the quantile matrix."""
    module, is_xgboost = importlib.import_module(library), library == "xgboost"
    if is_xgboost and "lambda" in job.params:
        # This is stock's default. Setting it keeps stock's splits, so that the work is equal.
        job = job._replace(params=job.params | {"max_cat_to_onehot": 2**32 - 1})
    if job.interface == "scikit-learn":
        name = "XGBRegressor" if is_xgboost else "HessboostRegressor"
        return _fit_estimator(getattr(importlib.import_module(f"{library}.sklearn"), name), job)
    options = {"nthread": job.params["nthread"]} if is_xgboost else {}
    if job.interface == "QuantileDMatrix" and is_xgboost:
        train = module.QuantileDMatrix(**job.train, **options)
        valid = module.QuantileDMatrix(**job.valid, **options, ref=train)
    else:
        train = module.DMatrix(**job.train, **options)
        if job.interface == "cv":
            module.cv(job.params, train, job.rounds, nfold=_FOLDS)
            return None
        valid = module.DMatrix(**job.valid, **options)
    model = module.train(
        job.params,
        train,
        job.rounds,
        evals=[(valid, "valid")],
        early_stopping_rounds=_PATIENCE if job.interface == "early stopping" else None,
        verbose_eval=False,
    )
    predict: Predictor = model.inplace_predict if is_xgboost else model.predict
    return predict


def _fit_lightgbm(library: str, job: Job) -> Predictor | None:
    lightgbm = importlib.import_module(library)
    params = dict(job.params)
    objective = params["objective"].split(":")[1]
    params["objective"] = {"squarederror": "l2", "logistic": "binary"}.get(objective, objective)
    if "max_depth" in params:  # Otherwise each library has its own defaults.
        params |= {"num_leaves": 2 ** params["max_depth"], "min_data_in_leaf": 1}
        params["min_gain_to_split"] = params.pop("min_split_loss")
    params |= {"bagging_freq": 1, "verbose": -1}

    def dataset(fields: Fields, **options: Any) -> Any:
        renamed = {k.replace("base_margin", "init_score"): v for k, v in fields.items()}
        return lightgbm.Dataset(**renamed, **options)

    train = dataset(job.train)
    if job.interface == "cv":
        lightgbm.cv(params, train, job.rounds, nfold=_FOLDS, stratified=False)
        return None
    stop = [lightgbm.early_stopping(_PATIENCE, verbose=False)]
    model = lightgbm.train(
        params,
        train,
        job.rounds,
        valid_sets=[dataset(job.valid, reference=train)],
        callbacks=stop if job.interface == "early stopping" else [],
    )
    return lambda data: model.predict(data, num_threads=params["nthread"])


def _best(action: Callable[[], Any], seconds: float) -> tuple[float, Any]:
    """Repeat an action until the time is up, and return its shortest time and its result."""
    times: list[float] = []
    while sum(times) < seconds:
        start = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - start)
    return min(times), result


def time_library(library: str, job: Job) -> Times:
    """Time from data frame to model, and from the evaluation set's frame to predictions."""
    importlib.import_module(library)
    fit = _fit_lightgbm if library == "lightgbm" else _fit_xgboost
    train, predict = _best(lambda: fit(library, job), _SECONDS)
    batch = row = np.nan
    if predict:
        data = job.valid["data"]
        batch, row = (_best(partial(predict, x), _SECONDS)[0] for x in (data, data[:1]))
    return Times(train, batch, row, peak_memory())


def peak_memory() -> int:
    """Return the most bytes that this process has held. `getrusage` would count its parent's."""
    (peak,) = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return 1024 * int(peak)
