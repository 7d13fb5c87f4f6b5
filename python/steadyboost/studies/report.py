"""Formats the studies as Markdown."""

import re
from collections.abc import Iterable, Mapping, Sequence

from .study import Results, Section


def _text(value: str) -> str:
    """Keep names from a user's files, and error messages, from being read as markup."""
    return re.sub(r"[\\`*_\[\]<>|&$~#]", r"\\\g<0>", " ".join(value.split()))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---|" + f"{align}|" * (len(header) - 1), *lines[1:]])


def section_text(name: str, section: Section, *, quick: bool) -> str:
    """Return one study's part of the report."""
    claims = [
        (claim.published, claim.ours, "Reproduced" if claim.reproduced else "NOT REPRODUCED")
        for claim in section.claims
    ]
    blocks = [
        f"## `{name}`: {section.title}",
        "**This is a quick run. Its sizes are too small for the verdicts to count.**" * quick,
        section.method,
        _table(section.header, section.rows, "--:"),
        _table(("Published claim", "Ours", "Verdict"), claims, "---") if claims else "",
        section.comment,
        f"![{section.title}]({name}.png)",
    ]
    return "\n\n".join(filter(None, blocks))


def section_texts(report: str) -> dict[str, str]:
    """Take a report apart again, into the text of each study."""
    parts = re.split(r"^(?=## `)", report, flags=re.MULTILINE)[1:]
    return {part.split("`")[1]: part.rstrip() for part in parts}


def markdown(results: Mapping[str, Results], sections: Mapping[str, str]) -> str:
    """Return the report of the studies that ran, and of why the others did not."""
    verdicts = [
        claim["reproduced"] for each in results.values() for claim in each.get("claims", [])
    ]
    blocks = ["# Studies", f"{sum(verdicts)} of {len(verdicts)} published claims are reproduced."]
    for name, each in results.items():
        if "left_out" in each:
            blocks.append(f"**`{name}` was left out.** {_text(each['left_out'])}")
    return "\n\n".join([*blocks, *sections.values()]) + "\n"
