"""Runs a measurement under our build or stock's, each in a process of its own."""

import importlib
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[1]
_PYTHONS = {"stock": str(ROOT / "scripts" / "stock"), "ours": sys.executable}

T = TypeVar("T")


def measure(build: str, function: Callable[..., T], *arguments: Any) -> T:
    """Call a function, whose arguments and result are JSON, under `build`."""
    request = json.dumps([function.__module__, function.__name__, arguments])
    command = [_PYTHONS[build], "-m", __name__, request]
    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    result: T = json.loads(output.splitlines()[-1])
    return result


if __name__ == "__main__":
    module, name, values = json.loads(sys.argv[1])
    print(json.dumps(getattr(importlib.import_module(module), name)(*values)))
