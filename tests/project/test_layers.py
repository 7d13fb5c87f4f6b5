"""The patches keep to their layers, which docs/developing.md describes."""

import graphlib
import posixpath
import re

import pytest

from patching.series import read_series, source_files
from projects import ROOT

TOPICS = {topic.name: topic for topic in read_series()}
# A topic that is larger than this is more than a reviewer will read.
MAX_SOURCE_LINES = 2000
# Code in each of these folders may include only from our folders that stand before it.
LAYERS = [
    {"common", "data", "objective", "metric"},
    {"hooks"},
    {"step", "intercept", "credibility"},
    {"c_api"},
]


def sources(topic):
    files = source_files(topic.folder).items()
    return {path: file.read_text() for path, file in files if not path.startswith("tests/")}


def added_lines(topic):
    patch = topic.patch.read_text() if topic.patch.exists() else ""
    return re.findall(r"^\+(?!\+\+)(.*)", patch, re.MULTILINE)


def includes():
    """Map each of our files to those that it includes by a relative path."""
    return {
        path: {
            posixpath.normpath(f"{posixpath.dirname(path)}/{name}")
            for name in re.findall(r'#include "(?!xgboost/)(.*?)"', text)
        }
        for topic in TOPICS.values()
        for path, text in sources(topic).items()
        if path.startswith("src/")
    }


@pytest.mark.parametrize("name", TOPICS)
def test_a_topic_is_small_and_asks_nothing_for_its_class_or_an_updater_for_its_name(name):
    lines = [line for text in sources(TOPICS[name]).values() for line in text.splitlines()]
    lines += added_lines(TOPICS[name])
    assert 0 < len(lines) <= MAX_SOURCE_LINES
    assert not [line for line in lines if re.search(r'dynamic_(pointer_)?cast|"grow_', line)]


def test_the_bindings_ask_nothing_for_its_class():
    assert "dynamic_cast" not in (ROOT / "python/bindings/native.cc").read_text()


def test_includes_point_down_the_layers_and_have_no_cycle():
    level = {folder: number for number, layer in enumerate(LAYERS) for folder in layer}
    graphlib.TopologicalSorter(includes()).prepare()
    pairs = {(a.split("/")[1], b.split("/")[1]) for a, all_b in includes().items() for b in all_b}
    assert {("hooks", "objective"), ("step", "hooks")} <= pairs
    for user, used in pairs:
        if user != used and level.get(used, 0) > 0:
            assert level.get(user, 0) > level[used], f"src/{user} includes from src/{used}"
    # The tree booster calls the hooks, so nothing that it calls may include it in turn.
    assert not {(user, "gbm") for user in {"objective", *LAYERS[1], *LAYERS[2]}} & pairs


def test_the_three_main_features_do_not_need_each_other():
    features = {TOPICS[name] for name in ("guard", "credibility", "offset-intercept")}
    assert all(topic.with_needs() & features == {topic} for topic in features)


def test_only_the_last_section_needs_the_vector_kernels():
    names = list(TOPICS)
    first = names.index("simd")
    assert all(TOPICS["simd"] in TOPICS[name].with_needs() for name in names[first:])
    assert not [n for n in names[:first] if any("_simd." in path for path in sources(TOPICS[n]))]
