"""`scripts/rebase`, onto doctored copies of upstream's source."""

import io
import re
import shutil
import tarfile
from functools import partial

import pytest

from patching.archives import pin, read_tar
from projects import ARCHIVES, ROOT, Project, append, contents, copy_project

NEXT = "9.0.0"
GBTREE, COLL = "src/gbm/gbtree.cc", "src/collective/coll.cc"


class Move:
    def __init__(self, folder):
        self.project = Project(copy_project(folder / "clone"))
        self.archives = shutil.copytree(ARCHIVES, folder / "archives")
        self.run = partial(self.project, STEADYBOOST_ARCHIVES=self.archives)
        with tarfile.open(self.archives / f"xgboost-{pin('xgboost').version}.tar.gz") as archive:
            self.files = {name.partition("/")[2]: data for name, data in read_tar(archive).items()}

    def doctor(self, path, old, new):
        content = self.files[f"cpp_src/{path}"]
        assert old.encode() in content
        self.files[f"cpp_src/{path}"] = content.replace(old.encode(), new.encode(), 1)

    def rebase(self, ok=True):
        file = self.archives / f"xgboost-{NEXT}.tar.gz"
        with tarfile.open(file, "w:gz", compresslevel=1) as archive:
            for name, content in self.files.items():
                member = tarfile.TarInfo(f"xgboost-{NEXT}/{name}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        return self.run("rebase", NEXT, ok=ok)

    def kept(self):
        root = self.project.root
        return contents(root / "patches"), (root / "sources.txt").read_text()


@pytest.fixture
def move(tmp_path):
    return Move(tmp_path)


def test_changes_beside_ours_are_merged_and_the_release_is_pinned(move):
    move.run("checkout")
    expected = contents(move.project.tree)
    # The second is in the context of a hunk, so the old patch no longer applies.
    for path, old in ((GBTREE, "Copyright"), (COLL, "auto p_lhs"), (COLL, "auto redop_fn")):
        move.doctor(path, old, f"/* new */ {old}")
        expected[path] = expected[path].replace(old.encode(), f"/* new */ {old}".encode(), 1)
    move.rebase()
    assert f'version = "{NEXT}+steady' in (move.project.root / "pyproject.toml").read_text()
    move.run("checkout")
    move.run("export", "--check")
    assert contents(move.project.tree) == expected | {
        ".steadyboost.json": (move.project.tree / ".steadyboost.json").read_bytes()
    }


def test_every_kind_of_conflict_names_its_topic_and_changes_nothing(move):
    move.doctor("src/objective/expectile_obj.cc", "Multi-target is not yet", "Targets are not")
    move.files["cpp_src/src/tree/monotone_check.h"] = b"// Upstream's own.\n"
    del move.files[f"cpp_src/{COLL}"]
    before = move.kept()
    output = move.rebase(ok=False)
    named = re.findall(r"^`(.*)` conflicts", output, re.MULTILINE)
    assert named == ["monotone-categorical", "collective-log", "empty-workers"]
    for advice in ("upstream now has this file", "upstream removed it", "resolve it in"):
        assert output.count(advice) == 1
    assert move.kept() == before


def test_a_resolved_conflict_is_taken_up(move):
    move.doctor(COLL, "// get worker offset", "// find the offset")
    (path,) = re.findall(r"resolve it in (.*)", move.rebase(ok=False))
    assert path in move.rebase(ok=False)
    file = move.project.root / path
    file.write_text(re.sub(r"(?s)<{7}.*>{7}.*?\n", "  // resolved\n", file.read_text()))
    move.rebase()
    assert "+  // resolved" in move.project.patch("collective-log").read_text()


def test_a_second_conflict_in_a_file_waits_for_the_first(move):
    path = "xgboost/dask/__init__.py"
    for old in (b"train as worker_train", b"from threading import Thread"):
        assert old in move.files[path]
        move.files[path] = move.files[path].replace(old, old + b"  # new", 1)
    first, second = move.rebase(ok=False).split("`lost-workers` conflicts")
    assert re.search("`dask-errors` conflicts.*\n.*resolve it in", first)
    assert "comes up once the earlier conflict in it is resolved" in second


def test_unexported_edits_and_odd_versions_are_refused(move):
    assert "not a release number" in move.run("rebase", "3.6", ok=False)
    move.run("checkout")
    append(move.project.tree / GBTREE)
    assert "unexported edits" in move.rebase(ok=False)


def test_a_topic_that_upstream_has_merged_can_be_dropped(move):
    series = move.project.root / "patches/series"
    original = series.read_text()
    move.project.keep_only("offset-cache")
    move.run("checkout")
    for path, content in contents(move.project.tree).items():
        if path.startswith(("src/", "include/", "tests/")):
            move.files[f"cpp_src/{path}"] = content
    # The later topics have lines right beside this one's, which the release now has too.
    shutil.copytree(ROOT / "patches", series.parent, dirs_exist_ok=True)
    move.run("checkout")
    expected = contents(move.project.tree / "src")
    assert "Upstream has all of `offset-cache`" in move.rebase()
    series.write_text(original.replace("\noffset-cache\n", "\n").replace(" offset-cache", ""))
    shutil.rmtree(move.project.root / "patches/offset-cache")
    move.run("checkout")
    assert contents(move.project.tree / "src") == expected
