"""Print the benchmarks as Markdown tables. Run nothing else on the machine meanwhile."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from steadyboost import _native

from . import (
    credibility,
    distributions,
    effects,
    estimator,
    gpu,
    kernels,
    offset,
    phases,
    quality,
    quantiles,
    sets,
    speed,
    steps,
    tariffs,
    totals,
    tuned,
    tuning_cost,
    typical,
    workers,
)

_BENCHMARKS = {
    module.__name__.split(".")[-1]: module
    for module in (
        speed,
        phases,
        sets,
        kernels,
        offset,
        steps,
        credibility,
        quality,
        typical,
        effects,
        tuned,
        tuning_cost,
        distributions,
        totals,
        quantiles,
        tariffs,
        estimator,
        workers,
        gpu,
    )
}


def _print_table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=_BENCHMARKS, help="default: all but gpu")
    parser.add_argument("--data", type=Path, help="a folder of real tasks, with a manifest.json")
    parser.add_argument("--quick", action="store_true", help="only show that the code runs")
    arguments = parser.parse_args()

    print(f"CPU kernels: {_native.selected_instruction_set()}")
    for name in arguments.only or [
        name for name in _BENCHMARKS if name != "gpu" or arguments.quick
    ]:
        module = _BENCHMARKS[name]
        _print_table(module.HEADER, module.run(arguments.data, quick=arguments.quick))


if __name__ == "__main__":
    main()
