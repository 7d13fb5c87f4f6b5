"""A built-in callback behaves in its second run as in its first."""

import numpy as np
import xgboost as xgb

RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 2))
Y = X[:, 0] + RNG.normal(size=600) > 0
TRAIN, VALID = xgb.DMatrix(X[:300], Y[:300]), xgb.DMatrix(X[300:], Y[300:])


def run(callback, metric="logloss", rounds=100):
    params = {"objective": "binary:logistic", "eta": 0.05, "max_depth": 2, "eval_metric": metric}
    options = {"evals": [(VALID, "valid")], "callbacks": [callback], "verbose_eval": False}
    return xgb.train(params, TRAIN, rounds, **options)


def test_early_stopping_forgets_its_scores_and_direction():
    reused = xgb.callback.EarlyStopping(rounds=5)
    for metric in ("logloss", "logloss", "auc"):
        fresh = run(xgb.callback.EarlyStopping(rounds=5), metric)
        assert run(reused, metric).save_raw() == fresh.save_raw()


def test_checkpoints_keep_their_rounds(tmp_path):
    reused = xgb.callback.TrainingCheckPoint(tmp_path, interval=3)
    for _ in range(2):
        run(reused, rounds=5)
    assert [file.name for file in tmp_path.iterdir()] == ["model_3.ubj"]


def test_the_monitor_does_not_repeat_the_last_run():
    lines = []
    reused = xgb.callback.EvaluationMonitor(period=3, logger=lines.append)
    run(reused, rounds=2)
    lines.clear()
    run(reused, rounds=0)
    assert lines == []
