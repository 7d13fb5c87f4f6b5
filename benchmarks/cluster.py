"""A Dask cluster on loopback, with control over which worker holds which rows."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dask
import dask.array as da
from distributed import Client, LocalCluster
from xgboost import config
from xgboost import dask as dxgb
from xgboost.collective import Config

#: The arrays of one worker by name, or None if it has none.
Shard = dict[str, Any] | None
#: A worker that waits in vain then fails, rather than stalling.
COLLECTIVE = Config(tracker_host_ip="127.0.0.1", timeout=60, retry=1)


@contextmanager
def start(workers: int) -> Iterator[Any]:
    """Yield a client of that many processes."""
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        dask.config.set({"distributed.scheduler.work-stealing": False}),
        LocalCluster(n_workers=workers, silence_logs=50, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def spread(client: Any, shards: Sequence[Shard]) -> dict[str, Any]:
    """Send each shard to its worker, and join them into Dask arrays."""
    blocks: dict[str, list[Any]] = {}
    for worker, shard in zip(sorted(client.nthreads()), shards, strict=False):
        for name, values in (shard or {}).items():
            future = client.scatter(values, workers=[worker], hash=False)
            blocks.setdefault(name, []).append(da.from_delayed(future, values.shape, values.dtype))
    return {name: da.concatenate(parts) for name, parts in blocks.items()}


def matrix(client: Any, shards: Sequence[Shard], **options: Any) -> dxgb.DaskDMatrix:
    """Make a matrix whose parts stay where `spread` put them."""
    data = dxgb.DaskDMatrix(client, **spread(client, shards), **options)
    assert len(data.worker_map) == sum(shard is not None for shard in shards)
    return data


def train(*arguments: Any, **options: Any) -> Any:
    """Call ``xgboost.dask.train`` with the tracker on loopback."""
    return dxgb.train(*arguments, coll_cfg=COLLECTIVE, verbose_eval=False, **options)


def _redirect_errors(folder: str, dask_worker: Any) -> None:
    dask_worker.original_errors = os.dup(2)
    with Path(folder, str(os.getpid())).open("w") as log:
        os.dup2(log.fileno(), 2)


def _restore_errors(dask_worker: Any) -> None:
    os.dup2(dask_worker.original_errors, 2)
    os.close(dask_worker.original_errors)


@contextmanager
def collective_calls(client: Any) -> Iterator[list[list[tuple[str, int]]]]:
    """Yield a list that receives, for each worker that made any, its calls as (name, bytes)."""
    calls: list[list[tuple[str, int]]] = []
    with tempfile.TemporaryDirectory() as folder, config.config_context(verbosity=3):
        client.run(_redirect_errors, folder)
        try:
            yield calls
        finally:
            client.run(_restore_errors)
        for log in Path(folder).iterdir():
            if found := re.findall(r"Collective: (\w+) of (\d+) bytes", log.read_text()):
                calls.append([(name, int(size)) for name, size in found])
