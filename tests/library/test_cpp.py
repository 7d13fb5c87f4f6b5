"""Runs the GoogleTest suites through ctest."""

import json

import pytest

from projects import BUILD, run


def suites():
    listing = json.loads(run("ctest", "--test-dir", BUILD, "--show-only=json-v1"))
    names = {test["name"].partition(".")[0] for test in listing["tests"]}
    assert names, "The GoogleTest runner is not built. Run scripts/test."
    return sorted(names)


@pytest.mark.parametrize("suite", suites())
def test_googletest(suite):
    options = ["--output-on-failure", "--no-tests=error", "--parallel", "2"]
    output = run("ctest", "--test-dir", BUILD, *options, "-R", rf"^{suite}\.")
    assert "100% tests passed" in output
