"""Every public name has a full NumPy-style docstring, as numpydoc judges it."""

import importlib
import inspect
import pkgutil
import re

import pytest
from numpydoc.validate import validate

# What these modules list in `__all__` is public, with the members that our classes define.
MODULES = [
    "steadyboost",
    "steadyboost.checks",
    "steadyboost.checks.reference",
    "steadyboost.datasets",
]
# A summary starts on the line of its quotes here, and these three sections are optional: the
# extended summary, See Also and Examples.
WAIVED = {"GL01", "ES01", "SA01", "EX01"}


def is_ours(value):
    function = value.fget if isinstance(value, property) else value
    is_code = inspect.isclass(function) or inspect.isroutine(function)
    return is_code and str(getattr(function, "__module__", "")).startswith("steadyboost")


def public_names():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            if is_ours(value := getattr(module, name)):
                yield f"{module.__name__}.{name}"
                for member, _ in inspect.getmembers(value, is_ours):
                    if not member.startswith("_"):
                        yield f"{module.__name__}.{name}.{member}"


NAMES = list(public_names())


@pytest.mark.parametrize("name", NAMES)
def test_the_docstring_is_complete(name):
    assert [error for error in validate(name)["errors"] if error[0] not in WAIVED] == []


def test_a_function_that_raises_says_so():
    values = {name: pkgutil.resolve_name(name) for name in NAMES}
    raising = [
        name
        for name, value in values.items()
        if inspect.isroutine(value) and re.search(r"^ +raise ", inspect.getsource(value), re.M)
    ]
    assert "steadyboost.minimize" in raising
    assert [name for name in raising if "Raises\n---" not in inspect.getdoc(values[name])] == []


def test_methods_and_properties_are_among_the_names():
    members = ["LiftDisplay.plot", "LiftDisplay.from_estimator", "datasets.Task.rate"]
    assert {f"steadyboost.{member}" for member in members} < set(NAMES)
