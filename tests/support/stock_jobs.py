"""Work that runs under both builds. As a script, it answers pickled requests for a test."""

import pickle
import sys

import numpy as np
import pandas as pd
import xgboost

from samples import claims


def identify():
    return xgboost.__version__, xgboost.__file__


def matrix(kind):
    features, label, exposure = claims(zeros=False)
    info = {}
    if kind == "weights":
        info["weight"] = exposure
    elif kind == "offset":
        info["base_margin"] = np.log(exposure)
    elif kind == "targets":
        label = np.column_stack([label, label[::-1]])
    elif kind == "tiny":
        label = label * 1e-9
    elif kind == "binary":
        label = label > 3
    elif kind == "categories":
        features = pd.DataFrame(features, columns=list("abcd")).mask(features > 1.8)
        features["a"] = pd.cut(features["a"], 6, labels=list("uvwxyz"))
    return xgboost.DMatrix(features, label, enable_categorical=True, **info)


def describe(model, kind):
    data = matrix(kind)
    return {
        "margin": model.predict(data, output_margin=True),
        "prediction": model.predict(data),
        "without offset": model.predict(matrix(kind.replace("offset", "")), output_margin=True),
    }


def squared_error(margin, data):
    return margin - data.get_label().reshape(margin.shape), np.ones_like(margin)


def train(params, kind, rounds=20, start=None):
    data = matrix(kind)
    custom = None
    if params.get("objective") == "custom":
        params, custom = params | {"objective": None}, squared_error
    model = xgboost.train(params, data, rounds, xgb_model=start, obj=custom)
    files = {name: model.save_raw(name) for name in ("json", "ubj")}
    files["pickle"] = pickle.dumps(model)
    return files, describe(model, kind) | {"metric": float(model.eval(data).split(":")[1])}


def load(file_format, content, kind):
    model = (
        pickle.loads(content) if file_format == "pickle" else xgboost.Booster(model_file=content)
    )
    return describe(model, kind)


if __name__ == "__main__":
    while sys.stdin.buffer.peek(1):
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            reply = function(*arguments)
        except xgboost.core.XGBoostError as error:
            reply = RuntimeError(str(error))
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.flush()
