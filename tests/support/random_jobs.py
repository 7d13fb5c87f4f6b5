"""Random tables, in any layout and kind of matrix, and fits on them under both builds."""

import hashlib
import tempfile
from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars
import pyarrow
import xgboost
from scipy import sparse

from tables import trees_without_ties

HELD_OUT = 400
SETTINGS = {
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
    "num_parallel_tree": [2],
    "multi_strategy": ["multi_output_tree"],
}


def _coo(x):
    """Store every value, zeros too, and leave out the gaps."""
    rows, columns = np.nonzero(~np.isnan(x))
    return sparse.coo_matrix((x[rows, columns], (rows, columns)), x.shape)


LAYOUTS = {
    "rows": np.ascontiguousarray,
    "columns": lambda x: np.asfortranarray(x, np.float32),
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "pandas": pd.DataFrame,
    "nullable": lambda x: pd.DataFrame(x).astype("Float64"),
    "polars": lambda x: polars.DataFrame(x, orient="row", nan_to_null=True),
    "arrow": lambda x: pyarrow.table(pd.DataFrame(x).rename(columns=str)),
    "csr": lambda x: _coo(x).tocsr(),
    "csc": lambda x: _coo(x).tocsc(),
    "coo": _coo,
}
BINNED = ["quantile", "quantile batches", "external quantile"]
MATRICES = ["plain", "slice", "file", "external", *BINNED]


class Batches(xgboost.DataIter):
    def __init__(self, batches, **options):
        self.batches, self.left = batches, list(batches)
        super().__init__(**options)

    def reset(self):
        self.left = list(self.batches)

    def next(self, input_data):
        if not self.left:
            return False
        input_data(**self.left.pop(0))
        return True


@dataclass
class Job:
    """The last rows are held out. They have gaps only in features whose training rows have."""

    x: np.ndarray
    label: np.ndarray
    types: list
    params: dict
    layout: str
    matrices: list
    batches: int
    has_offset: bool

    @classmethod
    def draw(cls, seed):
        """Draw a table, with constant columns and telling gaps among them, and settings for it."""
        rng = np.random.default_rng(seed)
        rows, missing = rng.choice([3, 20, 200, 1500, 6000]), rng.choice([0, 0, 0.05, 0.4, 0.9])
        label, columns, types = rng.normal(size=(rows + HELD_OUT, rng.choice([1, 1, 1, 2]))), [], []
        for levels in rng.choice([1, 2, 3, 4, 5, 9, 40, 300, 5000], rng.integers(1, 14)):
            codes = (levels * rng.random(len(label)) ** rng.choice([1, 3])).astype(int)
            gaps = rng.random(len(label)) < missing * rng.integers(2)
            gaps[0] = False
            gaps &= gaps[:rows].any()
            effect = rng.normal(size=levels)[codes] * rng.random() + 2 * rng.normal() * gaps
            label += effect[:, None]
            types.append("c" if levels < 1000 and rng.random() < 0.4 else "q")
            if types[-1] == "c":
                values = np.where(np.isin(codes, codes[:rows][~gaps[:rows]]), codes, codes[0])
            else:
                values = codes * rng.choice([1, 0.37, 1e-6]) - rng.choice([0, 3.5])
            columns.append(np.where(gaps, np.nan, values))

        params = {"base_score": 0, "nthread": 1 + seed % 2, "max_depth": rng.choice([2, 6, 11])}
        signs = tuple(int(rng.integers(-1, 2)) * (kind == "q") for kind in types)
        for name, choices in (SETTINGS | {"monotone_constraints": [signs]}).items():
            if rng.random() < 0.2:
                params[name] = choices[rng.integers(len(choices))]
        matrices = rng.choice(MATRICES, 2).tolist()
        if matrices[0] not in BINNED and "multi_strategy" not in params and rng.random() < 0.2:
            params["tree_method"] = "approx"
            matrices[1] = "external" if matrices[1] in BINNED else matrices[1]
        options = str(rng.choice(list(LAYOUTS))), matrices, rng.choice([1, 3]), rng.random() < 0.2
        return cls(np.column_stack(columns), label, types, params, *options)

    def fields(self, rows):
        fields = {"data": LAYOUTS[self.layout](self.x[rows]), "label": self.label[rows]}
        offset = {"base_margin": self.label[rows].round() / 4} if self.has_offset else {}
        return fields | offset | {"feature_types": self.types}

    def matrix(self, kind, rows, folder, ref=None):
        options = {"nthread": self.params["nthread"]}
        binning = options | {"max_bin": self.params.get("max_bin"), "ref": ref}
        batches = [self.fields(part) for part in np.array_split(rows, self.batches)]
        cache = f"{folder}/{rows[0]}"
        match kind:
            case "plain":
                return xgboost.DMatrix(**self.fields(rows), **options)
            case "slice":
                return xgboost.DMatrix(**self.fields(slice(None)), **options).slice(rows)
            case "file":
                xgboost.DMatrix(**self.fields(rows)).save_binary(cache)
                return xgboost.DMatrix(cache)
            case "external":
                return xgboost.DMatrix(Batches(batches, cache_prefix=cache), **options)
            case "quantile":
                return xgboost.QuantileDMatrix(**self.fields(rows), **binning)
            case "quantile batches":
                return xgboost.QuantileDMatrix(Batches(batches), **binning)
        return xgboost.ExtMemQuantileDMatrix(Batches(batches, cache_prefix=cache), **binning)


def _gradient(margin, data):
    """Round the residuals, so that their sums are the same in any order."""
    residual = margin - data.get_label().reshape(margin.shape)
    hessian = 1 + np.arange(margin.size).reshape(margin.shape) % 3 / 2
    return np.round(64 * residual) / 64, hessian


def fit(seed, params):
    """Return the saved model, and what has to be the same under both builds."""
    job, history = Job.draw(seed), {}
    seen, unseen = np.split(np.arange(len(job.x)), [-HELD_OUT])
    with tempfile.TemporaryDirectory() as folder:
        train = job.matrix(job.matrices[0], seen, folder)
        valid = job.matrix(job.matrices[1], unseen, folder, train)
        options = {"obj": _gradient, "evals": [(valid, "valid")], "verbose_eval": False}
        model = xgboost.train(job.params | params, train, 4, evals_result=history, **options)
        result = {
            "trees": trees_without_ties(model, ~np.isnan(job.x).any(axis=0)),
            "metric": np.round(history["valid"]["rmse"], 9).tolist(),
            "predictions": [model.predict(train).tolist(), model.predict(valid).tolist()],
        }
        del train, valid, options
    return model.save_raw(), result


def predict(seed, content):
    """Predict in place, with new gaps, for long enough that the trees get compiled."""
    job, model = Job.draw(seed), xgboost.Booster(model_file=content)
    rng = np.random.default_rng(seed)
    x = job.x[rng.integers(len(job.x), size=3000)]
    x[rng.random(x.shape) < 0.02] = np.nan
    data = LAYOUTS[job.layout if job.layout not in ("csc", "coo") else "csr"](x)
    ranges = [(0, 0)] * 12 + [(1, 3)] * 2
    predictions = [model.inplace_predict(data, iteration_range=each) for each in ranges]
    return [hashlib.sha256(each).hexdigest() for each in predictions]
