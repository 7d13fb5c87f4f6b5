"""One topic as a pull request: its patches, and those that it needs, with the text to send."""

import re
import tempfile
from pathlib import Path

from . import ROOT, Files, PatchingError, git
from .series import Topic, apply_all, source_files
from .weave import Weave

_SECTION = re.compile(r"^## (.*)\n", re.MULTILINE)
_LOCAL_LINK = re.compile(r"\[([^\]]+)\]\(\.\./\.\./([^)#]+)#?([^)]*)\)")


def sections(page: Path) -> dict[str, str]:
    """Split a Markdown page at its second-level headings. What comes first has the name ""."""
    head, *rest = _SECTION.split(page.read_text(encoding="utf-8"))
    return {"": head.strip()} | {k: v.strip() for k, v in zip(rest[::2], rest[1::2], strict=True)}


def _readme(topic: Topic) -> dict[str, str]:
    parts = sections(topic.folder / "README.md")
    for name in ("Motivation", "Limits", "Evidence"):
        if name not in parts:
            raise PatchingError(f"patches/{topic.name}/README.md needs a section `## {name}`.")
    return parts


def _commit_message(topic: Topic) -> str:
    readme = _readme(topic)
    return f"{readme[''].removeprefix('# ')}\n\n{readme['Motivation']}\n"


def write_patches(topic: Topic, series: list[Topic], upstream: Files, out: Path) -> list[Path]:
    """Write a numbered patch for each topic that `topic` needs, and then its own."""
    weave = Weave(series, apply_all(series, upstream))
    chosen = [each for each in series if each in topic.with_needs()]
    steps = [weave.select(chosen[:n]) for n in range(len(chosen) + 1)]
    patches = {}
    with tempfile.TemporaryDirectory() as scratch:
        edited = [path for path in upstream if upstream[path] != steps[-1].get(path)]
        git.commit(Path(scratch), {path: upstream[path] for path in edited}, "Upstream")
        for number, (each, files) in enumerate(zip(chosen, steps[1:], strict=True), 1):
            new = {path: file.read_bytes() for path, file in source_files(each.folder).items()}
            changes = {path: files.get(path) for path in edited} | new
            git.commit(Path(scratch), changes, _commit_message(each))
            options = "--stdout", "--zero-commit", "--no-signature", "--histogram"
            patches[out / f"{number:04}-{each.name}.patch"] = git.run(
                Path(scratch), "format-patch", *options, "-1"
            )

    out.mkdir(parents=True, exist_ok=True)
    ours = {file for each in series for file in out.glob(f"[0-9][0-9][0-9][0-9]-{each.name}.patch")}
    if foreign := sorted(set(out.glob("*.patch")) - ours):
        raise PatchingError(f"{foreign[0]} would be applied with the rest. Choose another folder.")
    for file in [*ours, out / "PULL_REQUEST.md"]:
        file.unlink(missing_ok=True)
    for file, text in patches.items():
        file.write_bytes(text.encode())
    return list(patches)


def _figures(topic: Topic, series: list[Topic], text: str) -> str:
    """Quote the sections of our docs that the text links to, less plots and other topics' rows."""
    left_out = ("![", *(f"| `{each.name}`:" for each in series if each != topic))
    quoted = []
    for page, anchor in dict.fromkeys(match[1:] for match in _LOCAL_LINK.findall(text)):
        found = sections(ROOT / page)
        if hardware := re.search(r"^The figures are from .*", found[""], re.MULTILINE | re.DOTALL):
            quoted.append(hardware[0])
        names = {re.sub(r"[^\w -]", "", name).lower().replace(" ", "-"): name for name in found}
        if anchor not in names:
            raise PatchingError(
                f"patches/{topic.name}/README.md links to {page}#{anchor}. Only a second-level "
                "section can be quoted in a pull request."
            )
        name = names[anchor]
        lines = (line for line in found[name].splitlines() if not line.startswith(left_out))
        quoted.append("\n".join([f"### {name}\n", *lines]))
    return "\n\n".join(dict.fromkeys(quoted))


def read_parts(topic: Topic, series: list[Topic]) -> dict[str, str]:
    """Return the sections of the topic's README that are for upstream, and the figures for them."""
    parts = _readme(topic)
    parts.pop("Upstream status", None)
    return parts | {"Figures": _figures(topic, series, "".join(parts.values()))}


def describe(topic: Topic, readme: dict[str, str], patches: list[Path], tests_run: str) -> str:
    """Return the text of the pull request, given the result of `read_parts`."""
    parts = dict(readme)
    title = parts.pop("")
    parts["Tests run"] = tests_run
    if (page := topic.folder / "parameter.rst").exists():
        parts["Text for `doc/parameter.rst`"] = f"```rst\n{page.read_text(encoding='utf-8')}```"
    parts["Patches"] = "\n".join(
        f"- `{file.name}`: {'this change' if file == patches[-1] else 'needed first'}"
        for file in patches
    )
    text = "\n\n".join([title, *(f"## {name}\n\n{body}" for name, body in parts.items() if body)])
    # Links within this repository would lead nowhere in upstream's.
    return re.sub(r"\[([^\]]+)\]\((?!https:)[^) ]+\.md[^) ]*\)", r"\1", text) + "\n"
