"""The wheel that `scripts/build` made, and other ways to install."""

import importlib.metadata
import platform
import re
import shutil
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
import xgboost

from projects import BUILD, ROOT, commit_all, copy_project, run


@pytest.fixture
def wheel():
    (file,) = (ROOT / "dist").glob("xgboost-*.whl")
    return file


def test_the_metadata_has_our_version_and_the_library_upstreams():
    assert importlib.metadata.version("xgboost") == f"{xgboost.__version__}+steady.1"


def test_upstreams_dependencies_and_extras_are_kept():
    ours, theirs = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, ROOT / "xgboost/python-package")
    )
    assert ours["dependencies"] == theirs["dependencies"]
    assert ours["optional-dependencies"].items() > theirs["optional-dependencies"].items()


def test_the_wheel_has_all_of_upstreams_package_one_library_and_the_notices(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        notices = {Path(n).name: archive.read(n) for n in names if ".dist-info/licenses/" in n}
    package = ROOT / "xgboost/python-package"
    assert {str(file.relative_to(package)) for file in package.glob("xgboost/**/*.py")} < names
    assert sum("libxgboost" in name for name in names) == 1
    assert set(notices) == {"LICENSE", "NOTICE", "dmlc-core.txt", "pybind11.txt", "xsimd.txt"}
    assert all(b"Copyright" in text for text in notices.values())


def test_a_missing_compiler_gets_advice(tmp_path):
    output = run("cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja", ok=False, CXX="no-such-c++")
    assert "apt-get install g++" in " ".join(output.split())


@pytest.mark.skipif(platform.machine() != "x86_64", reason="Only x86 has optional instructions.")
def test_wide_instructions_cannot_reach_other_code_through_the_linker():
    objects = list(BUILD.glob("xgboost/src/**/*_simd.Avx*.o"))
    assert objects
    for file in objects:
        symbols = run("nm", "--defined-only", "--demangle", file)
        assert "_GLOBAL__sub_I" not in symbols  # It would run on loading, on any CPU.
        shared = re.findall(r"^\w+ [TW] (.*)", symbols, re.MULTILINE)
        assert [
            name for name in shared if not re.search(r"simd::Isa\)|xsimd::(avx|fma3)", name)
        ] == []


@pytest.mark.skipif(not shutil.which("valgrind"), reason="Needs valgrind.")
def test_the_library_runs_clean_on_valgrinds_cpu_which_has_no_avx512():
    selection = "--gtest_filter=*Obj.PoissonPairs*:*SameBits*:*Metric.KnownValues*:*KeepsUp*-*cuda"
    output = run("valgrind", "--error-exitcode=1", BUILD / "tests/cpp/cpp_tests", selection)
    assert "PoissonPairs/scalar" in output
    assert "avx512" not in output


def install_and_use(folder, python, requirement, *, over_stock=False):
    run(python, "-m", "venv", folder)
    pip = [folder / "bin/pip", "install"]
    if over_stock:
        stock = f"xgboost=={xgboost.__version__}"
        run(*pip, "--no-deps", "--ignore-requires-python", stock)
    run(*pip, requirement)
    assert not list(folder.glob("lib/*/site-packages/xgboost.libs"))
    assert " 0 failed" in run(folder / "bin/steadyboost", "check", cwd=folder)


@pytest.mark.install
def test_installing_the_wheel_over_stock(tmp_path, wheel):
    install_and_use(tmp_path, sys.executable, wheel, over_stock=True)


@pytest.mark.install
@pytest.mark.timeout(3600)  # Each way builds the library afresh.
@pytest.mark.parametrize(
    ("version", "way"), [("3.11", "git"), ("3.12", "folder"), ("3.13", "sdist")]
)
def test_installing_from_source_over_stock(tmp_path, version, way):
    source = copy_project(tmp_path / "source")
    requirement = source
    if way == "git":
        commit_all(source)
        requirement = f"xgboost[all] @ git+file://localhost{source}"
    elif way == "sdist":
        run(source / "scripts/checkout")
        run(sys.executable, "-m", "build", "--sdist", "--outdir", tmp_path, source)
        (requirement,) = tmp_path.glob("*.tar.gz")
        with tarfile.open(requirement) as archive:
            assert not [n for n in archive.getnames() if re.match("[^/]+/(xgboost|build)/", n)]

    environment = tmp_path / "environment"
    install_and_use(environment, f"python{version}", requirement, over_stock=True)
    shutil.rmtree(source)
    command = "demo" if way == "git" else "check"
    assert "steadyboost 3.5.0+steady" in run(environment / "bin/steadyboost", command, cwd=tmp_path)
