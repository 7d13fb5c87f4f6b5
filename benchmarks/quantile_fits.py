"""The peers' quantiles and log probabilities, from plain frames and arrays.

Each takes training rows, rows to stop early on, and the features to predict for. The labels are
totals, and any exposure is among the features.
"""

import importlib
from typing import Any

import numpy as np
import pandas as pd

Part = tuple[pd.DataFrame, Any]

LEVELS = (0.5, 0.9, 0.99)
_LEARNING_RATE = 0.1
_ROUNDS = 1000
_PATIENCE = 20


def _stopped_early(library: Any, params: dict[str, Any], train: Part, valid: Part) -> Any:
    """Train XGBoost or hessboost, and return the model with its range of useful rounds."""
    fit, check = (library.DMatrix(*part, enable_categorical=True) for part in (train, valid))
    model = library.train(
        params | {"eta": _LEARNING_RATE},
        fit,
        _ROUNDS,
        evals=[(check, "valid")],
        early_stopping_rounds=_PATIENCE,
        verbose_eval=False,
    )
    return model, (0, model.best_iteration + 1)


def xgboost_quantiles(train: Part, valid: Part, test: pd.DataFrame) -> Any:
    """Fit one model for each level, so that each stops at its own best round."""
    xgboost, quantiles = importlib.import_module("xgboost"), []
    for level in LEVELS:
        params = {"objective": "reg:quantileerror", "quantile_alpha": level}
        model, rounds = _stopped_early(xgboost, params, train, valid)
        quantiles.append(model.inplace_predict(test, iteration_range=rounds))
    return np.array(quantiles, np.float64)


def lightgbm_quantiles(train: Part, valid: Part, test: pd.DataFrame) -> Any:
    """Fit one model for each level."""
    lightgbm, quantiles = importlib.import_module("lightgbm"), []
    for level in LEVELS:
        model = lightgbm.train(
            {"objective": "quantile", "alpha": level, "eta": _LEARNING_RATE, "verbose": -1},
            lightgbm.Dataset(*train),
            _ROUNDS,
            valid_sets=[lightgbm.Dataset(*valid)],
            callbacks=[lightgbm.early_stopping(_PATIENCE, verbose=False)],
        )
        quantiles.append(model.predict(test))
    return np.array(quantiles)


def hessboost_log_masses(train: Part, valid: Part, test: Part) -> Any:
    """Return the log probability of each test row's total under a boosted negative binomial."""
    hessboost = importlib.import_module("hessboost")
    model, rounds = _stopped_early(hessboost, {"objective": "dist:negbinomial"}, train, valid)
    return model.predict_distribution(test[0], iteration_range=rounds).log_prob(test[1])
