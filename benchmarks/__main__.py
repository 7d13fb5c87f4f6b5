"""Print the benchmarks as Markdown tables. Run nothing else on the machine meanwhile."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from steadyboost import _native

from . import kernels, offset, steps


def _print_table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=["kernels", "offset", "steps"])
    parser.add_argument("--data", type=Path, help="a folder of real tasks, with a manifest.json")
    parser.add_argument("--quick", action="store_true", help="only show that the code runs")
    arguments = parser.parse_args()

    print(f"CPU kernels: {_native.selected_instruction_set()}")
    data, quick = arguments.data, arguments.quick
    if arguments.only in (None, "kernels"):
        _print_table(kernels.HEADER, kernels.run(quick=quick))
    if arguments.only in (None, "offset"):
        _print_table(offset.HEADER, offset.run(data, quick=quick))
    if arguments.only in (None, "steps"):
        _print_table(steps.COST_HEADER, steps.run_costs(data, quick=quick))
        if data:
            _print_table(steps.FIT_HEADER, steps.run_fits(data))


if __name__ == "__main__":
    main()
