"""Runs a measurement under our build, stock or hessboost, each in a process of its own."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[1]
_PYTHONS = {"ours": sys.executable} | {p: str(ROOT / "scripts" / p) for p in ("stock", "hessboost")}

T = TypeVar("T")


@contextmanager
def process(build: str) -> Iterator[Callable[..., Any]]:
    """Yield ``call(function, *arguments)``. Only under our build can that import steadyboost."""
    command = [_PYTHONS[build], "-m", __name__]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:

        def call(function: Callable[..., Any], *arguments: Any) -> Any:
            assert child.stdin
            assert child.stdout
            pickle.dump((function, arguments), child.stdin)
            child.stdin.flush()
            return pickle.load(child.stdout)

        yield call


def measure(build: str, function: Callable[..., T], *arguments: Any) -> T:
    """Call a function in a new process of `build`."""
    with process(build) as call:
        result: T = call(function, *arguments)
    return result


if __name__ == "__main__":
    channel, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        job, values = pickle.load(sys.stdin.buffer)
        pickle.dump(job(*values), channel)
        channel.flush()
        del values
