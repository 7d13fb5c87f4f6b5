"""Our parameters reach the library through the PySpark estimators."""

import shutil
import sys

import numpy as np
import pytest
import xgboost
from pyspark.sql import SparkSession
from xgboost.collective import Config
from xgboost.spark import SparkXGBRegressor

pytestmark = [
    pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java."),
    pytest.mark.filterwarnings("ignore"),
]


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        options = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
        with SparkSession.builder.master("local[2]").config(map=options).getOrCreate() as session:
            yield session


@pytest.mark.parametrize(
    "ours",
    [
        {},
        {"curvature": "halley", "credibility": 0.3, "hessian_ridge": 0.1, "cubic_constant": 2}
        | {"step_control": "ada_aicn", "step_scope": "leaf", "eval_metric": "poisson-deviance"},
    ],
)
def test_two_workers_fit_what_one_process_does(spark, ours):
    rng = np.random.default_rng(0)
    features, offset = rng.integers(5, size=(800, 2)) * 1.0, rng.normal(3, 0.3, 800)
    counts = rng.poisson(np.exp(offset - 4 + features[:, 0] / 2))
    rows = zip(features.tolist(), counts.tolist(), offset.tolist(), strict=True)
    frame = spark.createDataFrame(list(rows), ["features", "label", "offset"])

    params = {"objective": "count:poisson", "n_estimators": 5, "max_depth": 2, **ours}
    config = Config(tracker_host_ip="127.0.0.1", timeout=60)
    estimator = SparkXGBRegressor(
        num_workers=2, base_margin_col="offset", coll_cfg=config, **params
    )
    model = estimator.fit(frame)
    actual = model.transform(frame).toPandas()["prediction"]
    expected = xgboost.XGBRegressor(**params).fit(features, counts, base_margin=offset)
    np.testing.assert_allclose(actual, expected.predict(features, base_margin=offset), rtol=1e-4)
