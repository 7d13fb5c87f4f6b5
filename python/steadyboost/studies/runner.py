"""Runs studies, and writes their results, plots and report to a folder."""

import importlib
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from ..datasets import DataError, DownloadError, read_folder
from ..extras import needs_extra

with needs_extra("Running the studies"):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from .report import markdown, section_text, section_texts
    from .study import Context, Results, Study

_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
}


def _save_plot(study: Study, results: Results, title: str, path: Path) -> None:
    with rc_context(_STYLE):
        figure = Figure(figsize=(9.5, 4.2), layout="constrained")
        figure.suptitle(title, fontweight="bold")
        study.plot(results, figure)
        figure.savefig(path, dpi=100, metadata={"Software": None})


def _strict_json(results: Results) -> str:
    """Write numbers that are not finite, which JSON lacks, as null."""
    plain = json.loads(
        json.dumps(results, default=lambda a: a.tolist()), parse_constant=lambda _: None
    )
    return json.dumps(plain, indent=1) + "\n"


def _earlier_runs(out: Path) -> tuple[dict[str, Results], dict[str, str]]:
    """Return the results that the folder already has, and their parts of the report."""
    results, report = out / "results.json", out / "report.md"
    try:
        everything = json.loads(results.read_bytes()) if results.exists() else {}
        sections = section_texts(report.read_text(encoding="utf-8")) if report.exists() else {}
        markdown(everything, sections)  # What cannot be reported should not cost minutes.
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise DataError(
            f"{out} has a {results.name} or {report.name} that is damaged or is not a study's "
            f"({error}). Move it, or name another folder."
        ) from error
    return everything, sections


def run_studies(names: Sequence[str], out: Path, data: Path | None, *, quick: bool) -> list[str]:
    """Run the studies, and return the names of those that were left out for lack of data.

    The folder is brought up to date after each, so an interrupted run keeps what it finished.
    What it holds from earlier runs stays, until the same study has new results.
    """
    if data:
        read_folder(data)  # A mistake in it should not cost minutes.
    everything, sections = _earlier_runs(out)
    out.mkdir(parents=True, exist_ok=True)
    left_out = []
    for name in dict.fromkeys(names):
        study = cast(Study, importlib.import_module(f".{name.replace('-', '_')}", __package__))
        try:
            results = study.compute(Context(name, data, quick))
        except DownloadError as error:
            left_out.append(name)
            reason = f"{error}. Give --data a folder that has the task {name!r}."
            print(f"{name} was left out. {reason}", file=sys.stderr)
            if name not in everything or "left_out" in everything[name]:
                everything[name] = {"left_out": reason}
                (out / f"{name}.png").unlink(missing_ok=True)
        else:
            section = study.describe(results)
            sections[name] = section_text(name, section, quick=quick)
            everything[name] = results | {"claims": [asdict(claim) for claim in section.claims]}
            everything[name].pop("seconds", None)  # All else is the same in every run.
            _save_plot(study, results, section.title, out / f"{name}.png")
        (out / "results.json").write_text(_strict_json(everything), encoding="utf-8")
        (out / "report.md").write_text(markdown(everything, sections), encoding="utf-8")
    return left_out
