"""Small scores keep their digits."""

import numpy as np
import pytest
import xgboost as xgb


@pytest.mark.parametrize("unit", [1, 1e-9, 1e-18])
def test_the_history_and_the_printed_line_have_the_score(unit, capsys):
    data, history = xgb.DMatrix(np.zeros((2, 1)), [unit / 3, unit / 3]), {}
    params = {"eta": 0, "base_score": 0, "eval_metric": "mae"}
    xgb.train(params, data, 1, evals=[(data, "train")], evals_result=history)
    printed = float(capsys.readouterr().out.split(":")[-1])
    assert [*history["train"]["mae"], printed] == pytest.approx([unit / 3] * 2, rel=1e-4, abs=0)
