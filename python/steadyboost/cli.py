"""The ``steadyboost`` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import xgboost

from . import __version__, _native, studies
from .checks import DeviceUnavailableError, run_checks
from .extras import MissingExtraError

_LEFT_OUT = 3  # Errors have the status 1, and argparse uses 2.


def _banner() -> str:
    return f"steadyboost {__version__}, CPU kernels: {_native.selected_instruction_set()}\n"


def _demo(arguments: argparse.Namespace) -> int:
    from .studies.demo import run_demo  # Needs the extras, which `check` does without.

    print(_banner())
    print(f"{'':57}{'Held-out deviance':>20}")
    print(
        f"{'Data':29}{'Objective':14}{'Rows':>7}{'Trees':>7}{'Constant':>10}{'Model':>10}"
        f"{'Seconds':>9}"
    )
    for fit in run_demo(arguments.charts):
        print(
            f"{fit.task:29}{fit.objective:14}{fit.rows:7,}{fit.trees:7}"
            f"{fit.constant_deviance:#10.4g}{fit.deviance:#10.4g}{fit.seconds:9.2f}"
        )
    if arguments.charts:
        print(f"\nWrote the charts to {arguments.charts}")
    return 0


def _check(arguments: argparse.Namespace) -> int:
    print(_banner())
    results = run_checks(arguments.device)
    for result in results:
        detail = result.exception or f"error {result.error:.1e}, limit {result.limit:.1e}"
        print(f"{'ok' if result.passed else 'FAILED':8}{result.backend:8}{result.name:33}{detail}")
    failed = sum(not result.passed for result in results)
    print(f"\n{len(results) - failed} passed, {failed} failed")
    return 1 if failed else 0


def _study(arguments: argparse.Namespace) -> int:
    from .datasets import DataError
    from .studies.runner import run_studies

    names = arguments.names or studies.NAMES
    try:
        left_out = run_studies(names, arguments.out, arguments.data, quick=arguments.quick)
    except DataError as error:
        return _fail(error)
    print(f"Wrote {arguments.out / 'report.md'}")
    if left_out:
        print(f"Left out for lack of data: {', '.join(left_out)}")
    return _LEFT_OUT if left_out else 0


def _study_name(name: str) -> str:
    if name not in studies.NAMES:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(studies.NAMES)}")
    return name


def _fail(error: Exception) -> int:
    print(f"error: {error}", file=sys.stderr)
    return 1


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="steadyboost", description="A patched build of XGBoost for counts, costs and rates."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    demo = commands.add_parser("demo", help="fit Poisson, Tweedie and Gamma models on real data")
    demo.add_argument("--charts", type=Path, metavar="DIR", help="save each model's charts there")
    demo.set_defaults(run=_demo)

    check = commands.add_parser("check", help="verify the installed build; exit 1 on any failure")
    check.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    check.set_defaults(run=_check)

    study = commands.add_parser(
        "study",
        help="reproduce the published studies",
        epilog=f"The exit status is {_LEFT_OUT} if a study was left out for lack of data.",
    )
    study.add_argument(
        "names",
        nargs="*",
        type=_study_name,
        metavar="NAME",
        help=f"any of {', '.join(studies.NAMES)} (default: all)",
    )
    study.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="for the report, results and plots"
    )
    study.add_argument(
        "--data", type=Path, metavar="DIR", help="Parquet files and a manifest.json, before OpenML"
    )
    study.add_argument("--quick", action="store_true", help="small sizes, to show that they run")
    study.set_defaults(run=_study)

    arguments = parser.parse_args(argv)
    try:
        return int(arguments.run(arguments))
    except (DeviceUnavailableError, MissingExtraError, OSError, xgboost.core.XGBoostError) as error:
        return _fail(error)
