"""Tables of many shapes, and fits on them that run under both builds."""

import json

import numpy as np
import pandas as pd
import xgboost
from scipy import sparse

# A batch of this size repays compiling trees of the default depth.
ROWS_TO_COMPILE = 5000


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


def trees_without_ties(model, gapless):
    """Return the trees, less the side for missing values of features that had none."""
    trees = json.loads(model.save_raw("json"))["learner"]["gradient_booster"]["model"]
    for tree in trees["trees"]:
        tree["default_left"] = (tree["default_left"] & ~gapless[tree["split_indices"]]).tolist()
    return trees


def fit(params, kind, rows, matrix="DMatrix"):
    """Return the trees, the metric of each round and the predictions of each interface."""
    weight = np.random.default_rng(0).uniform(size=rows) if "weights" in kind else None
    train = getattr(xgboost, matrix)(*table(kind, rows, 0), weight=weight)
    features, label = table(kind, ROWS_TO_COMPILE, 1)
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
        "trees": trees_without_ties(model, train.get_data().getnnz(axis=0) == rows),
        "metric": history["valid"]["mae"],
        "predictions": [
            model.predict(valid),
            model.predict(xgboost.DMatrix(features)),
            model.inplace_predict(features),
            model.inplace_predict(features, iteration_range=(1, 4)),
        ],
    }


def fit_builtin(params, targets):
    """Train on a built-in gradient, which `fit` replaces with its own, and return the margins."""
    features, label = table("plain", 10_001, 0)
    labels = np.column_stack([np.roll(label, shift) for shift in range(targets)])
    weight = np.random.default_rng(0).integers(8, size=len(label)) / 4
    is_binary = "logistic" in params["objective"]
    data = xgboost.DMatrix(features, labels > 1 if is_binary else labels, weight=weight)
    model = xgboost.train({"base_score": 0.5, "max_depth": 3} | params, data, 6)
    # These come from the cache, to which each round has added its leaves.
    return model.predict(data, output_margin=True)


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
    return trees_without_ties(model, np.ones(6, bool))
