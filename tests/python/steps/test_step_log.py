import pickle

import matplotlib
import numpy as np
import pytest
import xgboost
from matplotlib import pyplot

from losses import BUILTINS
from problems import Problem
from samples import claims
from steadyboost import StepLog

matplotlib.use("Agg")
FEATURES, LABEL, _ = claims(300)
DATA = xgboost.DMatrix(FEATURES, LABEL)


@pytest.mark.filterwarnings("ignore:.*is now deprecated")
@pytest.mark.parametrize("builtin", BUILTINS, ids=str)
@pytest.mark.parametrize("mode", ["none", "guard", "aicn", "ada_aicn"])
def test_it_logs_the_true_loss_and_leaves_the_model_alone(builtin, mode):
    problem, log = Problem.draw(builtin, np.random.default_rng(0)), StepLog()
    params = {"step_control": mode, "subsample": 0.8, "eta": 0.1}
    model = problem.train(params, 4, callbacks=[log])
    assert model.get_dump() == problem.train(params, 4).get_dump()
    expected = problem.path(model)[1:] / problem.weight.sum()
    np.testing.assert_allclose(log.to_frame()["loss"], expected, rtol=1e-7)


def test_the_table_shows_what_the_guard_did():
    log = StepLog()
    xgboost.train({"eta": 0.3}, DATA, 3, callbacks=[log])
    frame = log.to_frame()
    assert list(frame) == ["loss", "delta", "alpha", "cubic_constant", "cosine", "trials"]
    assert frame["alpha"].tolist() == [1, 1, 1]
    assert frame["trials"].tolist() == [0, 0, 0]
    assert frame["cubic_constant"].isna().all()

    xgboost.train({"eta": 4, "lambda": 0}, DATA, 2, callbacks=[log])
    assert log.to_frame()["alpha"].tolist() == [0.25, 0.25]
    assert (log.to_frame()["trials"] > 0).all()


def test_it_works_with_cv_scikit_learn_and_early_stopping():
    log = StepLog()
    xgboost.cv({}, DATA, 4, callbacks=[log])
    assert len(log.to_frame()) == 4

    stop = xgboost.callback.EarlyStopping(rounds=2, save_best=True)
    model = xgboost.XGBRegressor(callbacks=[stop, log])
    model.fit(FEATURES[:200], LABEL[:200], eval_set=[(FEATURES[200:], LABEL[200:])], verbose=False)
    assert len(log.to_frame()) == len(model.evals_result()["validation_0"]["rmse"]) < 100


def test_it_says_when_there_is_nothing_to_record():
    with pytest.raises(xgboost.core.XGBoostError, match="no steps to record for dropout"):
        xgboost.train({"rate_drop": 0.1}, DATA, 1, callbacks=[StepLog()])
    with pytest.raises(ValueError, match="Nothing is recorded"):
        StepLog().plot()


@pytest.mark.parametrize(("mode", "panels"), [("guard", 5), ("ada_aicn", 6)])
def test_the_plot_has_a_panel_for_each_column_with_values(mode, panels):
    log = StepLog()
    xgboost.train({"step_control": mode}, DATA, 10, callbacks=[log])
    figure = log.plot()
    assert len(figure.axes) == panels
    np.testing.assert_array_equal(figure.axes[0].lines[0].get_ydata(), log.to_frame()["loss"])
    pyplot.close(figure)


def test_under_cv_it_holds_the_mean_of_the_folds():
    log = StepLog()
    xgboost.cv({}, DATA, 2, nfold=3, callbacks=[log])
    assert log.to_frame()["alpha"].tolist() == [1, 1]


def test_a_checkpoint_has_the_rounds_so_far_and_no_booster():
    log, checkpoints = StepLog(), []

    class Checkpoint(xgboost.callback.TrainingCallback):
        def after_iteration(self, *_):
            checkpoints.append(pickle.dumps(log))

    xgboost.train({}, DATA, 3, callbacks=[log, Checkpoint()])
    assert [len(pickle.loads(each).to_frame()) for each in checkpoints] == [1, 2, 3]
    assert b"Booster" not in checkpoints[-1]
