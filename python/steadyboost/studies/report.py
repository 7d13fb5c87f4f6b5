"""Formats the studies as Markdown."""

import re
from collections.abc import Iterable, Mapping, Sequence

from .study import Section


def _text(value: str) -> str:
    """Keep names from a user's files, and error messages, from being read as markup."""
    return re.sub(r"[\\`*_\[\]<>|&$~#]", r"\\\g<0>", " ".join(value.split()))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---|" + f"{align}|" * (len(header) - 1), *lines[1:]])


def _section(name: str, section: Section) -> list[str]:
    claims = [
        (claim.published, claim.ours, "Reproduced" if claim.reproduced else "NOT REPRODUCED")
        for claim in section.claims
    ]
    return [
        f"## `{name}`: {section.title}",
        section.method,
        _table(section.header, section.rows, "--:"),
        _table(("Published claim", "Ours", "Verdict"), claims, "---") if claims else "",
        section.comment,
        f"![{section.title}]({name}.png)",
    ]


def markdown(sections: Mapping[str, Section], left_out: Mapping[str, str], *, quick: bool) -> str:
    """Return the report of the studies that ran, and of why the others did not."""
    verdicts = [claim.reproduced for section in sections.values() for claim in section.claims]
    blocks = ["# Studies", f"{sum(verdicts)} of {len(verdicts)} published claims are reproduced."]
    if quick:
        blocks.append("**This is a quick run. Its sizes are too small for the verdicts to count.**")
    blocks += [f"**`{name}` was left out.** {_text(reason)}" for name, reason in left_out.items()]
    for name, section in sections.items():
        blocks += _section(name, section)
    return "\n\n".join(filter(None, blocks)) + "\n"
