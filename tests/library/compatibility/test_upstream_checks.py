"""Runs every check in upstream's `xgboost.testing`.

Under stock, pass this file to `scripts/stock -m pytest --noconftest`.
"""

import importlib
import inspect
import os
import pkgutil
import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest
import xgboost
from benchmarks import cluster
from sklearn.datasets import dump_svmlight_file, load_breast_cancer, load_digits
from xgboost import testing
from xgboost.testing.dask import check_external_memory, get_rabit_args
from xgboost.testing.predict import predict_shape_cases

pytestmark = pytest.mark.filterwarnings("ignore")

# Each check runs with every combination of these that it takes, unless SPECIAL says otherwise.
VALUES = {
    "device": ["cpu"],
    "tdevice": ["cpu"],
    "tree_method": ["hist", "approx"],
    "multi_strategy": ["one_output_per_tree", "multi_output_tree"],
    "grow_policy": ["depthwise", "lossguide"],
    "sampling_method": ["uniform", "gradient_based"],
    "model_format": ["raw", "booster", "pickle"],
    "DMatrixT": [xgboost.DMatrix, xgboost.QuantileDMatrix],
    "case": predict_shape_cases("cpu"),
    "learning_rate": [None, 1.0],
    "ratio": [0.5],
    "early_stopping_rounds": [None, 2],
    "as_frame": [None, pd.DataFrame],
    "impl": [pd],
    "estimator": [xgboost.XGBClassifier],
    "n_samples": [200],
    "n_samples_per_batch": [128],
    "n_features": [4],
    "n_batches": [3],
    "n_bins": [16],
    "n_workers": [2],
    "rows": [200],
    "cols": [4],
    "rounds": [3],
    "cats": [5, 33],
    "on_host": [False],
    "use_cupy": [False],
    "subsample": [0.5],
    "colsample_bylevel": [0.5],
    "rate_drop": [0.0, 0.5],
    "num_class": [1, 3],
    "learning_to_rank": [False],
    **dict.fromkeys(("weighted", "custom", "custom_metric", "categorical"), (False, True)),
    **dict.fromkeys(("use_dart", "is_cat", "extmem", "multi_target"), (False, True)),
    "seed_per_iteration": [False, True],
}
# With `approx` these fail under stock too.
HIST_ONLY = ["run_training_continuation_determinism", "run_init_estimation", "check_quantile_error"]
HIST_ONLY += ["check_quantile_loss", "check_quantile_loss_rf"]
SPECIAL = {
    "run_eta_decay_leaf_output": {
        "objective": ["binary:logistic", "reg:absoluteerror", "reg:quantileerror"]
    },
    "run_score_normalization": {"objective": ["rank:pairwise", "rank:ndcg", "rank:map"]},
    "run_base_margin_info": {"DType": [np.asarray, pd.DataFrame], "DMatrixT": [xgboost.DMatrix]},
    **{name: {"tree_method": ["hist"]} for name in HIST_ONLY},
}
# These run as steps of other checks.
STEPS = {
    "check_cut",
    "check_base_weights",
    "check_init_estimation_clf",
    "check_init_estimation_reg",
}


def checks():
    for module in pkgutil.iter_modules(testing.__path__):
        module = importlib.import_module(f"xgboost.testing.{module.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            is_check = name.startswith(("run_", "check_", "training_"))
            if (
                is_check
                and function.__module__ == module.__name__
                and name not in {*STEPS, check_external_memory.__name__}
            ):
                yield function


def cases():
    for check in checks():
        values = VALUES | SPECIAL.get(check.__name__, {})
        required = [
            n for n, p in inspect.signature(check).parameters.items() if p.default is p.empty
        ]
        listed = [name for name in required if name in values]
        for chosen in product(*(values[name] for name in listed)):
            words = (getattr(value, "__name__", str(value)) for value in chosen)
            name = "-".join([check.__module__.split(".")[-1], check.__name__, *words])
            fixtures = [name for name in required if name not in values]
            yield pytest.param(check, dict(zip(listed, chosen, strict=True)), fixtures, id=name)


@pytest.fixture(scope="module")
def client():
    with cluster.start(2) as client:
        yield client


@pytest.fixture(scope="module")
def dpath(tmp_path_factory):
    """Upstream's mushrooms are not in its archive. Here too a few binary features decide."""
    folder = tmp_path_factory.mktemp("mushrooms")
    rng = np.random.default_rng(0)
    for part in ("train", "test"):
        features = rng.random((3000, 12)) < 0.5
        label = np.where(features[:, 1], features[:, 2], features[:, 3] & features[:, 4])
        dump_svmlight_file(
            features * 1.0, label * 1.0, str(folder / f"agaricus.txt.{part}"), zero_based=False
        )
    return f"{folder}/"


@pytest.fixture
def dtrain(dpath):
    return xgboost.DMatrix(f"{dpath}agaricus.txt.train?indexing_mode=1&format=libsvm")


@pytest.fixture
def dtest(dpath):
    return xgboost.DMatrix(f"{dpath}agaricus.txt.test?indexing_mode=1&format=libsvm")


@pytest.mark.parametrize(("check", "arguments", "fixtures"), list(cases()))
def test_check(check, arguments, fixtures, request, tmp_path, monkeypatch):
    if check.__module__.endswith("plotting") and not shutil.which("dot"):
        pytest.skip("It needs Graphviz.")
    monkeypatch.chdir(tmp_path)
    np.random.seed(0)  # noqa: NPY002
    load = load_breast_cancer if check.__name__.endswith("binary") else load_digits
    made = {
        "X": lambda: load().data,
        "y": lambda: load().target,
        "rng": lambda: np.random.default_rng(0),
        "params": lambda: {"multi_strategy": "multi_output_tree", "max_depth": 3},
        "num_rounds": lambda: 5,
        "dataset": lambda: testing.TestDataset(
            "digits", lambda: load(return_X_y=True), "multi:softmax", "mlogloss"
        ),
    }
    others = {n: made[n]() if n in made else request.getfixturevalue(n) for n in fixtures}
    check(**arguments, **others)


@pytest.mark.parametrize("is_qdm", [False, True])
def test_external_memory_on_each_worker(client, is_qdm, tmp_path):
    client.run(os.chdir, tmp_path)
    arguments = 2, "cpu", get_rabit_args(client, 2), is_qdm
    workers = enumerate(client.nthreads())
    client.gather(
        [client.submit(check_external_memory, i, *arguments, workers=w) for i, w in workers]
    )
