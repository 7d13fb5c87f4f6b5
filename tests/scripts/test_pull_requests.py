"""`scripts/upstream-pr`, and the rules that make each topic fit to send."""

import posixpath
import re
import sys

import pytest

from patching import PatchingError, archives, git
from patching.series import apply_all, read_series, source_files
from patching.verify import tests_of as own_tests
from patching.weave import Weave
from projects import ROOT, Project, append, copy_project, replace, run

SERIES = read_series()
TOPICS = {topic.name: topic for topic in SERIES}
each_topic = pytest.mark.parametrize("topic", SERIES, ids=TOPICS)


@pytest.fixture(scope="module")
def stages():
    return apply_all(SERIES, archives.upstream_release())


@pytest.fixture(scope="module")
def pristine(stages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pristine")
    git.commit(folder, stages[0], "Upstream")
    git.run(folder, "tag", "pristine")
    return folder


def upstream_pr(*arguments, ok=True):
    return run(sys.executable, ROOT / "scripts/upstream-pr", *arguments, ok=ok)


@each_topic
def test_git_applies_its_patches_and_its_text_is_whole(topic, pristine, tmp_path):
    upstream_pr(topic.name, "--out", tmp_path)
    patches = sorted(tmp_path.glob("*.patch"))
    assert [file.stem[5:] for file in patches] == [
        t.name for t in SERIES if t in topic.with_needs()
    ]
    git.run(pristine, "reset", "--hard", "pristine")
    git.run(pristine, "am", "--whitespace=error", *map(str, patches))
    assert all(
        (pristine / p).read_bytes() == f.read_bytes() for p, f in source_files(topic.folder).items()
    )

    others = {
        path for t in SERIES if t not in topic.with_needs() for path in source_files(t.folder)
    }
    for path in git.run(pristine, "diff", "--name-only", "--diff-filter=d", "pristine").split():
        for name in re.findall(r'#include "(.*?)"', (pristine / path).read_text()):
            assert posixpath.normpath(f"{posixpath.dirname(path)}/{name}") not in others, path

    text = (tmp_path / "PULL_REQUEST.md").read_text()
    headings = set(re.findall(r"^## (.*)", text, re.MULTILINE))
    assert headings >= {"Motivation", "Limits", "Evidence", "Tests run"}
    assert "](../" not in text
    assert "None. The topic's tests" in text


@each_topic
def test_it_has_tests_and_documents_its_parameters(topic):
    assert own_tests(topic)
    sources = "".join(file.read_text() for file in source_files(topic.folder).values())
    for name in re.findall(r"DMLC_DECLARE_FIELD\((\w+)\)", sources):
        assert f"* ``{name}`` [default=" in (topic.folder / "parameter.rst").read_text()


def test_choosing_the_first_topics_gives_what_the_series_does(stages):
    weave = Weave(SERIES, stages)
    assert all(weave.select(SERIES[:n]) == stage for n, stage in enumerate(stages))


def test_changing_the_lines_of_a_topic_that_is_left_out_is_refused(stages):
    with pytest.raises(PatchingError, match=r"`power-variance` changes a line that `label-checks`"):
        Weave(SERIES, stages).select([TOPICS["power-variance"]])


def test_the_text_quotes_the_topics_own_figures(tmp_path):
    upstream_pr("row-shards", "--out", tmp_path)
    text = (tmp_path / "PULL_REQUEST.md").read_text()
    assert "| `row-shards`: " in text
    assert "`split-screen`" not in text


def test_a_folder_holds_one_pull_request(tmp_path):
    upstream_pr("row-shards", "--out", tmp_path)
    upstream_pr("cox", "--out", tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["0001-cox.patch", "PULL_REQUEST.md"]
    (tmp_path / "mine.patch").touch()
    assert "mine.patch would be applied" in upstream_pr("simd", "--out", tmp_path, ok=False)
    assert (tmp_path / "0001-cox.patch").exists()


def test_an_unknown_topic_gets_the_list(tmp_path):
    assert "Choose from kernels, " in upstream_pr("../simd", "--out", tmp_path, ok=False)


def test_a_pull_request_that_would_be_incomplete_is_refused(tmp_path):
    project = Project(copy_project(tmp_path / "clone"))
    arguments = "upstream-pr", "cox", "--out", tmp_path / "out"
    readme = project.root / "patches/cox/README.md"
    replace(readme, "## Evidence\n", "## Evidence\n[x](../../docs/defaults.md#limits)")
    assert "links to docs/defaults.md#limits" in project(*arguments, ok=False)
    replace(readme, "## Limits", "## Bounds")
    assert "needs a section `## Limits`" in project(*arguments, ok=False)
    project("checkout")
    append(project.tree / "src/learner.cc")
    assert "unexported edits" in project(*arguments, ok=False)
    assert not (tmp_path / "out").exists()
