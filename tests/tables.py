"""Tables of many shapes, and fits on them that run under both builds."""

import json

import numpy as np
import pandas as pd
import xgboost
from scipy import sparse


def table(kind, rows, seed):
    """Return features and whole-number labels."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 70 if kind == "wide" else 6)).astype(np.float32)
    x[:, 1] = x[:, 1].round()
    label = rng.poisson(np.exp(x[:, 0] - 0.3 * x[:, 1] * x[:, 2] + 0.3 * x[:, 5]).clip(max=50))
    if kind == "sparse":
        return sparse.csr_matrix(x * (rng.random(x.shape) < 0.15)), label
    if "few" in kind:
        x[:, 1:] = x[:, 1:].round().clip(-1, 1)
    if "missing" in kind:
        x[rng.random(x.shape) < [0, 0.02, 0.2, 0.5, 0.9, 1]] = np.nan
    if "categories" not in kind:
        return x, label
    frame = pd.DataFrame(x, columns=list("abcdef"))
    for name, levels in (("b", 3), ("c", 40), ("d", 300)):
        codes = np.where(frame[name].isna(), -1, rng.integers(levels, size=rows))
        frame[name] = pd.Categorical.from_codes(codes, [f"{name}{i}" for i in range(levels)])
        label += codes % 3
    label += 9 * frame["b"].isna().to_numpy()
    return frame, label


def exact_gradient(margin, data):
    """Round the residuals, so that their sums are the same in any order."""
    return np.round(64 * (margin - data.get_label())) / 64, 1 + np.arange(len(margin)) % 3 / 2


def fit(params, kind, rows, matrix="DMatrix"):
    """Return the trees, the metric of each round and the predictions of each interface."""
    weight = np.random.default_rng(0).uniform(size=rows) if "weights" in kind else None
    train = getattr(xgboost, matrix)(*table(kind, rows, 0), weight=weight)
    features, label = table(kind, 700, 1)
    valid = getattr(xgboost, matrix)(features, label, **({"ref": train} if "Q" in matrix else {}))
    history = {}
    model = xgboost.train(
        {"base_score": 1, "eval_metric": "mae"} | params,
        train,
        6,
        obj=exact_gradient,
        evals=[(valid, "valid")],
        evals_result=history,
        verbose_eval=False,
    )
    return {
        "trees": json.loads(model.save_raw("json"))["learner"]["gradient_booster"]["model"],
        "metric": history["valid"]["mae"],
        "predictions": [
            model.predict(valid),
            model.predict(xgboost.DMatrix(features)),
            model.inplace_predict(features),
            model.inplace_predict(features, iteration_range=(1, 4)),
        ],
    }


def predict(content, data, options):
    model = xgboost.Booster(model_file=content)
    matrix = xgboost.DMatrix(data, **options)
    values = matrix.get_data().toarray()
    predictions = model.inplace_predict(data, **options), model.predict(matrix)
    return matrix.feature_names, matrix.feature_types, values, *predictions


def alternate():
    """Train one booster on new matrices of few values, which may reuse each other's addresses."""
    model = xgboost.Booster({"base_score": 1}, [xgboost.DMatrix(np.zeros((1, 6)))])
    for seed in range(4):
        features, label = table("plain", 5000, seed)
        data = xgboost.DMatrix(features.round().clip(-1, 1) + 2, label)
        margin = np.ones(5000)
        model.boost(
            data, seed, **dict(zip(("grad", "hess"), exact_gradient(margin, data), strict=True))
        )
        del data
    return model.get_dump()


_RANDOM_SETTINGS = {
    "alpha": [3],
    "lambda": [0, 30],
    "max_delta_step": [0.5],
    "min_child_weight": [0, 10],
    "min_split_loss": [2],
    "subsample": [0.6],
    "colsample_bylevel": [0.5],
    "colsample_bynode": [0.5],
    "max_cat_to_onehot": [1, 8, 100],
    "max_bin": [16, 600],
    "grow_policy": ["lossguide"],
    "max_leaves": [13],
    "max_cached_hist_node": [2],
}


def random_fit(seed, params):
    """Draw a table, with constant columns and telling gaps among them, and settings for it."""
    rng = np.random.default_rng(seed)
    rows, missing = rng.choice([20, 200, 1500, 6000]), rng.choice([0, 0, 0.05, 0.4, 0.9])
    label, columns, types = rng.normal(size=rows + 400), [], []
    for levels in rng.choice([1, 2, 3, 4, 5, 9, 40, 300, 5000], rng.integers(1, 14)):
        codes = (levels * rng.random(len(label)) ** rng.choice([1, 3])).astype(int)
        gaps = rng.random(len(label)) < missing * rng.integers(2)
        label += rng.normal(size=levels)[codes] * rng.random() + 2 * rng.normal() * gaps
        types.append("c" if levels < 1000 and rng.random() < 0.4 else "q")
        values = codes if types[-1] == "c" else codes * rng.choice([1, 0.37, 1e-6]) - 3.5
        columns.append(np.where(gaps, np.nan, values))
    signs = tuple(int(rng.integers(-1, 2)) * (kind == "q") for kind in types)
    for name, choices in (_RANDOM_SETTINGS | {"monotone_constraints": [signs]}).items():
        if rng.random() < 0.2:
            params = params | {name: choices[rng.integers(len(choices))]}
    x, history = np.column_stack(columns), {}
    train, valid = (
        xgboost.DMatrix(x[part], label[part], feature_types=types)
        for part in (slice(rows), slice(rows, None))
    )
    model = xgboost.train(
        params | {"base_score": 0, "nthread": 1 + seed % 2, "max_depth": rng.choice([2, 6, 11])},
        train,
        4,
        obj=exact_gradient,
        evals=[(valid, "valid")],
        evals_result=history,
        verbose_eval=False,
    )
    metric = np.round(history["valid"]["rmse"], 9).tolist()
    return model.get_dump(with_stats=True), metric, model.inplace_predict(x).tolist()
