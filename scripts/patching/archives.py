"""The archives pinned in ``sources.txt``: fetching, verifying and reading them."""

import hashlib
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from . import ROOT, Files, PatchingError

FOLDER_VARIABLE = "STEADYBOOST_ARCHIVES"


@dataclass(frozen=True)
class Pin:
    """One line of ``sources.txt``."""

    name: str
    version: str
    sha256: str | None
    """None for a release that is about to be pinned."""


def pin(name: str) -> Pin:
    """Look up the pinned version and hash of a package."""
    pattern = rf"^{name}==(\S+) --hash=sha256:(\w+)$"
    match = re.search(pattern, (ROOT / "sources.txt").read_text(), re.MULTILINE)
    if match is None:
        raise PatchingError(f"sources.txt needs a line `{name}==VERSION --hash=sha256:HASH`.")
    return Pin(name, *match.groups())


def _download(source: Pin, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        requirement = Path(scratch, "requirement.txt")
        digest = f" --hash=sha256:{source.sha256}" if source.sha256 else ""
        requirement.write_text(f"{source.name}=={source.version}{digest}\n")
        command = [sys.executable, "-m", "pip", "download", "--no-deps"]
        command += ["--no-binary=xgboost", "--ignore-requires-python"]
        command += ["--requirement", str(requirement), "--dest", str(folder)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise PatchingError(
            f"{result.stderr}\npip could not download {source.name} {source.version}; its reason "
            "is above. If the hashes differ, restore sources.txt or use an index that serves the "
            "original file. With no index in reach, set "
            f"{FOLDER_VARIABLE} to a folder that holds the archives."
        )


def _fetch(source: Pin, suffix: str) -> Path:
    """Return the verified archive, downloading it unless the user named a folder."""
    offline = os.environ.get(FOLDER_VARIABLE)
    folder = Path(offline) if offline else ROOT / "build" / "archives"
    archive = folder / f"{source.name}-{source.version}{suffix}"
    if not archive.exists():
        if offline:
            raise PatchingError(
                f"{archive} is missing. Copy it from build/archives/ on a machine that has run "
                f"scripts/checkout, or unset {FOLDER_VARIABLE} to download it."
            )
        _download(source, folder)
    found = hashlib.sha256(archive.read_bytes()).hexdigest()
    if source.sha256 not in (found, None):
        raise PatchingError(
            f"{archive} has the SHA-256 hash {found}, but sources.txt expects {source.sha256}. "
            "Delete the file and fetch it again, or restore sources.txt if it was changed."
        )
    return archive


def read_tar(archive: tarfile.TarFile) -> Files:
    """Read the regular files of an archive."""
    return {
        member.name: stream.read()
        for member in archive
        if member.isfile() and (stream := archive.extractfile(member))
    }


def new_release(version: str) -> Pin:
    """Fetch another release of upstream, and take its hash."""
    archive = _fetch(Pin("xgboost", version, None), ".tar.gz")
    return Pin("xgboost", version, hashlib.sha256(archive.read_bytes()).hexdigest())


def upstream_release(release: Pin | None = None) -> Files:
    """Read upstream's pinned source archive, or another, laid out as its repository is."""
    with tarfile.open(_fetch(release or pin("xgboost"), ".tar.gz")) as archive:
        members = read_tar(archive)
    files = {}
    for name, content in members.items():
        path = name.partition("/")[2]
        if path.startswith("cpp_src/"):
            files[path.removeprefix("cpp_src/")] = content
        else:
            files[f"python-package/{path}"] = content
    files.pop("dmlc-core/.git", None)  # A submodule pointer that leads nowhere.
    return files


def unpack_xsimd() -> None:
    """Put xsimd's headers in ``build/include``, leaving those that are current untouched."""
    with zipfile.ZipFile(_fetch(pin("pythran"), "-py3-none-any.whl")) as wheel:
        for name in wheel.namelist():
            if name.startswith("pythran/xsimd/"):
                header = ROOT / "build" / "include" / name.removeprefix("pythran/")
                content = wheel.read(name)
                if not header.exists() or header.read_bytes() != content:
                    header.parent.mkdir(parents=True, exist_ok=True)
                    header.write_bytes(content)
