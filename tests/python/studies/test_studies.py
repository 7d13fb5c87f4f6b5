"""`steadyboost study`, with a stand-in for OpenML."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib import image

from openml_stand_in import serve
from samples import claims
from steadyboost import studies
from steadyboost.cli import main
from steadyboost.datasets import read_folder
from steadyboost.studies import boosting, cubic_chain, stress

FEATURES, TOTAL, EXPOSURE = claims(400)
INPUTS = pd.DataFrame(FEATURES, columns=list("abcd")).mask(FEATURES > 2.5)
WINE = INPUTS.assign(quality=(6 + 1.5 * FEATURES[:, 0] * FEATURES[:, 1]).round())
HIGGS = INPUTS.assign(signal=pd.Categorical((TOTAL > 0).astype(int)))
POLICIES = INPUTS.assign(
    cost=TOTAL, years=EXPOSURE, region=[*"nsew"] * 100, holder=np.arange(400) // 4
)


@pytest.fixture
def openml(monkeypatch, tmp_path):
    with serve(monkeypatch, tmp_path / "cache", {287: (WINE, "quality"), 23512: (HIGGS, "signal")}):
        yield


@pytest.fixture
def offline(monkeypatch, tmp_path):
    with serve(monkeypatch, tmp_path / "cache", {}):
        yield


def study(out, *arguments, status=0):
    assert main(["study", "--quick", "--out", str(out), *map(str, arguments)]) == status
    results = json.loads((out / "results.json").read_text(), parse_constant=pytest.fail)
    return results, (out / "report.md").read_text(encoding="utf-8")


def folder(path, frame=POLICIES, **fields):
    frame.to_parquet(path / "rows.parquet")
    entry = {"name": "policies", "file": "rows.parquet", "family": "tweedie", "target": "cost"}
    entry |= {"features": [*"abcd", "region"], "exposure": "years", "weight": None}
    (path / "manifest.json").write_text(json.dumps([entry | fields]))
    return path


def verdicts(results, name):
    return [claim["reproduced"] for claim in results[name]["claims"]]


def test_a_quick_run_writes_everything_and_bears_out_the_main_claims(openml, tmp_path, capsys):
    results, report = study(tmp_path / "out")
    assert tuple(results) == studies.NAMES
    progress = capsys.readouterr().err
    for name in studies.NAMES:
        assert f"({name}.png)" in report
        assert name in progress
        assert image.imread(tmp_path / "out" / f"{name}.png").std() > 0.02
    assert all(verdicts(results, "stress")[:3] + verdicts(results, "wine")[:1])
    assert all(all(verdicts(results, name)) for name in ("splits", "stumps", "random-trees"))
    assert results["wine"]["rows"] == results["higgs"]["rows"] == 400
    assert "(8.69e+24)" in report


def test_runs_are_seeded(tmp_path):
    names = "splits", "nesterov", "random-trees"
    assert study(tmp_path / "a", *names)[0] == study(tmp_path / "b", *names)[0]


def test_a_later_run_adds_to_the_folder_and_replaces_only_its_own_studies(tmp_path):
    for name in ("stumps", "splits", "stumps"):
        in_turn = study(tmp_path / "a", name)
    assert in_turn == study(tmp_path / "b", "stumps", "splits")


@pytest.mark.filterwarnings("ignore:A network error occurred")
def test_a_run_without_data_keeps_the_results_of_one_with_data(offline, tmp_path):
    fields = {"name": "wine", "family": "charbonnier", "target": "quality", "exposure": None}
    data = folder(tmp_path, WINE, features=[*"abcd"], **fields)
    earlier = study(tmp_path / "out", "wine", "--data", data)
    assert study(tmp_path / "out", "wine", status=3) == earlier
    assert (tmp_path / "out" / "wine.png").exists()


@pytest.mark.parametrize("content", ['{"stumps": {"cla', "[1, 2]", '{"loss": 0.3}'])
def test_results_that_are_not_a_studys_are_not_overwritten(tmp_path, capsys, content):
    (tmp_path / "results.json").write_text(content)
    assert main(["study", "stumps", "--quick", "--out", str(tmp_path)]) == 1
    assert "results.json" in capsys.readouterr().err
    assert (tmp_path / "results.json").read_text() == content


def test_a_claim_that_fails_is_reported(monkeypatch, tmp_path):
    def overshoot(params, data, rounds):
        return boosting.margins_by_round(params | {"eta": 3}, data, 3)

    monkeypatch.setattr(stress, "margins_by_round", overshoot)
    results, report = study(tmp_path, "stress")
    assert not verdicts(results, "stress")[0]
    assert "rose | NOT REPRODUCED |" in report


@pytest.mark.filterwarnings("ignore:A network error occurred")
def test_without_data_the_other_studies_still_run(offline, tmp_path, capsys):
    (tmp_path / "wine.png").touch()
    results, report = study(tmp_path, "wine", "stumps", "higgs", status=3)
    assert [list(results[name]) for name in ("wine", "higgs")] == [["left_out"]] * 2
    assert verdicts(results, "stumps") == [True]
    assert "**`wine` was left out.** OpenML did not deliver data set 287: HTTP Error 503" in report
    assert "--data" in capsys.readouterr().err
    assert [path.name for path in tmp_path.glob("*.png")] == ["stumps.png"]


def test_a_folder_gives_what_openml_gives(openml, tmp_path):
    fields = {"name": "wine", "family": "charbonnier", "target": "quality", "exposure": None}
    data = folder(tmp_path, WINE.iloc[:300], features=[*"abcd"], **fields)
    assert study(tmp_path / "a", "wine", "--data", data)[0]["wine"]["rows"] == 300
    folder(tmp_path, WINE, features=[*"abcd"], **fields)
    assert (
        study(tmp_path / "a", "wine", "higgs", "--data", data)[0]
        == study(tmp_path / "b", "wine", "higgs")[0]
    )


def test_the_name_of_a_task_stays_text(tmp_path):
    data = folder(tmp_path, name="a|b\n<img> $x^$ [c](d)")
    _, report = study(tmp_path / "out", "held-out", "--data", data)
    assert r"| a\|b \<img\> \$x^\$ \[c\](d) |" in report


def test_splits_keep_groups_together_and_the_future_out(tmp_path):
    (task,) = read_folder(folder(tmp_path, group_column="holder")).values()
    train, test = task.split(0)
    assert len(train.total) + len(test.total) == 400
    assert 0 < len(test.total) < 200
    assert not set(train.group) & set(test.group)
    (task,) = read_folder(folder(tmp_path, time_column="holder")).values()
    assert all(train.time.max() < test.time.min() for train, test in map(task.split, range(3)))


@pytest.mark.parametrize(
    ("frame", "fields", "message"),
    [
        (POLICIES, {"target": "price"}, "missing: 'price'"),
        (POLICIES, {"file": "gone.parquet"}, "gone.parquet"),
        (POLICIES, {"file": "manifest.json"}, "Parquet"),
        (POLICIES, {"family": "normal"}, "'normal'"),
        (
            POLICIES.assign(cost=POLICIES["cost"].mask(POLICIES.index == 9)),
            {},
            "`cost` is nan at row 9",
        ),
        (POLICIES.assign(years=-1), {}, "`years` is -1.0 at row 0"),
        (POLICIES.assign(years=0, cost=1), {}, "`years` is 0 at row 0"),
        (POLICIES.iloc[:0], {}, "no rows"),
    ],
)
def test_a_bad_folder_is_refused_at_once(tmp_path, capsys, frame, fields, message):
    data = folder(tmp_path, frame, **fields)
    assert main(["study", "stumps", "--out", str(tmp_path / "out"), "--data", str(data)]) == 1
    error = capsys.readouterr().err
    assert "the task 'policies'" in error
    assert message in error
    assert not (tmp_path / "out").exists()


def test_mistakes_on_the_command_line(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["study", "stres", "--out", str(tmp_path)])
    assert "'stres' is not one of stress" in capsys.readouterr().err
    assert main(["study", "stumps", "--out", str(tmp_path), "--data", str(tmp_path)]) == 1
    assert "manifest.json" in capsys.readouterr().err


def test_the_derivatives_of_the_cubic_chain():
    x, moves = np.random.default_rng(0).normal(size=6), 1e-6 * np.eye(6)
    for function, derivative in [
        (cubic_chain._value, cubic_chain._gradient),
        (cubic_chain._gradient, cubic_chain._hessian),
    ]:
        differences = [(function(x + move) - function(x - move)) / 2e-6 for move in moves]
        np.testing.assert_allclose(derivative(x), differences, atol=1e-6)
