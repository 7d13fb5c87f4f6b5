"""`scripts/checkout` and `scripts/export`, on copies of the repository."""

import shutil

import pytest

from projects import (
    ARCHIVES,
    ROOT,
    Project,
    append,
    commit_all,
    contents,
    copy_project,
    replace,
    run,
)

ONE_TOPIC = "src/gbm/gbtree.h"
TWO_TOPICS = "src/data/data.cc"
NO_TOPIC = "src/common/version.cc"
LINKED = "src/gbm/prediction_origin.h"


@pytest.fixture
def project(tmp_path):
    """Only a few topics, so that the others cannot change which topics share a file."""
    project = Project(copy_project(tmp_path / "a clone"))
    project.keep_only("base-margin-checks", "offset-cache", "simd")
    project("checkout")
    return project


def test_checkout_links_new_files_and_needs_no_other_program(project):
    shutil.rmtree(project.tree)
    project("checkout", PATH="")
    assert (project.tree / LINKED).resolve() == project.root / "patches/offset-cache" / LINKED
    assert "PredictionOrigin" in (project.tree / ONE_TOPIC).read_text()
    assert (project.tree / "python-package/xgboost/core.py").exists()
    project("export", "--check")


def test_running_either_again_changes_nothing(project):
    patches = contents(project.root / "patches")
    times = {file: file.lstat().st_mtime_ns for file in project.tree.rglob("*.*")}
    project("checkout")
    project("export")
    assert contents(project.root / "patches") == patches
    assert {file: file.lstat().st_mtime_ns for file in times} == times


def test_git_applies_the_patches_to_the_same_result(project):
    shutil.copytree(ROOT / "patches", project.root / "patches", dirs_exist_ok=True)
    project("checkout")
    expected = contents(project.tree)
    project.make_clone()
    for topic in (project.root / "patches/series").read_text().splitlines():
        if topic and not topic.startswith("#"):
            patch = project.patch(topic.partition(":")[0])
            if patch.exists():
                run("git", "apply", patch, cwd=project.tree)
    actual = contents(project.tree)
    assert actual == {path: expected[path] for path in actual}


def test_every_kind_of_edit_survives_checkout_and_then_export(project):
    append(project.tree / ONE_TOPIC, "// no newline at the end")
    append(project.tree / TWO_TOPICS)
    (project.tree / NO_TOPIC).unlink()
    (project.tree / "src/new.h").write_text("// new\n")
    # Some editors save by replacing the link with a file.
    text = (project.tree / LINKED).read_text()
    (project.tree / LINKED).unlink()
    (project.tree / LINKED).write_text(text + "// edited\n")
    edited = contents(project.tree)

    project("checkout")
    assert contents(project.tree) == edited
    output = project("export", "--check", ok=False)
    assert all(path in output for path in (ONE_TOPIC, TWO_TOPICS, NO_TOPIC, LINKED, "src/new.h"))

    project("export", "offset-cache")
    project("export", "--check")
    assert (project.tree / "src/new.h").is_symlink()
    rebuilt = project.rebuilt()
    del rebuilt[".steadyboost.json"], edited[".steadyboost.json"]
    assert rebuilt == edited


def test_an_edit_goes_to_the_only_topic_that_has_the_file(project):
    append(project.tree / ONE_TOPIC)
    project("export")
    assert "+// edited" in project.patch("offset-cache").read_text()


@pytest.mark.parametrize("path", [TWO_TOPICS, NO_TOPIC])
def test_otherwise_the_topic_has_to_be_named(project, path):
    append(project.tree / path)
    assert f"scripts/export TOPIC {path}" in project("export", ok=False)
    append(project.tree / ONE_TOPIC)
    project("export", "base-margin-checks", f"xgboost/{path}")
    assert "+// edited" in project.patch("base-margin-checks").read_text()
    assert "// edited" not in project.patch("offset-cache").read_text()
    assert project("export", "--check", ok=False).split()[-1] == ONE_TOPIC


def test_an_earlier_topic_cannot_take_an_edit_of_a_later_ones_lines(project):
    patches = contents(project.root / "patches")
    replace(project.tree / TWO_TOPICS, "++base_margin_version_", "base_margin_version_++")
    assert "a topic after `base-margin-checks`" in project("export", "base-margin-checks", ok=False)
    assert contents(project.root / "patches") == patches


def test_newer_patches_update_the_tree_and_are_not_reverted_by_export(project):
    replace(project.patch("offset-cache"), "PredictionOrigin origin;", "PredictionOrigin pulled;")
    project("export", "--check", ok=False)
    project("export")
    assert "pulled;" in project.patch("offset-cache").read_text()
    assert "pulled;" in (project.tree / ONE_TOPIC).read_text()


def test_newer_patches_never_overwrite_an_edit(project):
    append(project.tree / ONE_TOPIC)
    replace(project.patch("offset-cache"), "PredictionOrigin origin;", "PredictionOrigin pulled;")
    edited = contents(project.tree)
    assert "--discard" in project("checkout", ok=False)
    assert contents(project.tree) == edited
    project("checkout", "--discard")
    project("export", "--check")


def test_a_topic_taken_out_of_the_series_leaves_nothing_behind(project):
    replace(project.root / "patches/series", "offset-cache\n", "")
    project("checkout")
    assert not (project.tree / LINKED).is_symlink()
    assert contents(project.tree) == project.rebuilt()


def test_a_patch_that_does_not_apply_is_named(project):
    replace(project.patch("offset-cache"), "std::uint32_t version{0};", "int version{0};")
    output = project("checkout", ok=False)
    assert f"patches/offset-cache/upstream.patch does not apply: {ONE_TOPIC}" in output


def test_a_new_file_cannot_replace_another(project):
    (project.root / "patches/simd" / NO_TOPIC).write_text("")
    assert "would replace upstream's file" in project("checkout", ok=False)


def test_a_missing_or_altered_archive_is_named(project, tmp_path):
    folder = shutil.copytree(ARCHIVES, tmp_path / "archives")
    (archive,) = folder.glob("xgboost-*")
    archive.write_bytes(archive.read_bytes() + b"\0")
    output = project("checkout", ok=False, STEADYBOOST_ARCHIVES=folder)
    assert f"{archive} has the SHA-256 hash" in output
    archive.unlink()
    assert f"{archive} is missing" in project("checkout", ok=False, STEADYBOOST_ARCHIVES=folder)


def test_a_download_with_the_wrong_hash_is_refused(project):
    replace(project.root / "sources.txt", "sha256:42ab", "sha256:0000")
    local_index = {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": ARCHIVES, "STEADYBOOST_ARCHIVES": ""}
    output = project("checkout", ok=False, **local_index)
    assert "DO NOT MATCH THE HASHES" in output
    assert "restore sources.txt" in output


@pytest.mark.parametrize("as_submodule", [False, True])
def test_a_users_own_clone_is_patched_in_place(project, tmp_path, as_submodule):
    project.make_clone()
    if as_submodule:  # Its .git is then a file that points elsewhere.
        run("git", "init", f"--separate-git-dir={tmp_path / 'modules'}", cwd=project.tree)
    head = run("git", "rev-parse", "HEAD", cwd=project.tree)
    only_xsimd = shutil.copytree(ARCHIVES, tmp_path / "x", ignore=shutil.ignore_patterns("xgb*"))

    project("checkout", STEADYBOOST_ARCHIVES=only_xsimd)
    assert ONE_TOPIC in run("git", "diff", "--name-only", cwd=project.tree)
    assert run("git", "rev-parse", "HEAD", cwd=project.tree) == head
    run("git", "restore", ".", cwd=project.tree)
    project("checkout")
    append(project.tree / ONE_TOPIC)
    project("export")
    assert "+// edited" in project.patch("offset-cache").read_text()


def test_a_clone_of_another_release_is_refused(project):
    project.make_clone()
    (project.tree / "python-package/xgboost/VERSION").write_text("3.4.0\n")
    commit_all(project.tree)
    assert "git -C xgboost checkout v3.5.0" in project("checkout", ok=False)
