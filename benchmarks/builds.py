"""Runs a measurement under our build, stock or hessboost, each in a process of its own."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[1]
_PYTHONS = {"ours": sys.executable} | {p: str(ROOT / "scripts" / p) for p in ("stock", "hessboost")}

T = TypeVar("T")


def measure(build: str, function: Callable[..., T], *arguments: Any) -> T:
    """Call a function under `build`. Under another than ours, it cannot import steadyboost."""
    command, request = [_PYTHONS[build], "-m", __name__], pickle.dumps((function, arguments))
    reply = subprocess.run(command, cwd=ROOT, input=request, stdout=subprocess.PIPE, check=True)
    result: T = pickle.loads(reply.stdout)
    return result


if __name__ == "__main__":
    channel, sys.stdout = sys.stdout.buffer, sys.stderr
    job, values = pickle.load(sys.stdin.buffer)
    pickle.dump(job(*values), channel)
