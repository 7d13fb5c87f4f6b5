"""A Dask cluster on loopback, with control over which worker holds which rows."""

import os
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

import dask
import dask.array as da
import xgboost
from distributed import Client, LocalCluster
from xgboost import dask as dxgb
from xgboost.collective import Config

# A worker that waits in vain fails the test, rather than stalling it.
COLLECTIVE = Config(tracker_host_ip="127.0.0.1", timeout=30, retry=1)


@contextmanager
def start(workers):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        dask.config.set({"distributed.scheduler.work-stealing": False}),
        LocalCluster(n_workers=workers, silence_logs=50, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def spread(client, shards):
    """Turn a dictionary of arrays for each worker into one of Dask arrays. None skips a worker."""
    blocks = {}
    for worker, shard in zip(sorted(client.nthreads()), shards, strict=False):
        for name, values in (shard or {}).items():
            future = client.scatter(values, workers=[worker], hash=False)
            block = da.from_delayed(future, values.shape, values.dtype)
            blocks.setdefault(name, []).append(block)
    return {name: da.concatenate(parts) for name, parts in blocks.items()}


def matrix(client, shards, kind=dxgb.DaskDMatrix):
    data = kind(client, **spread(client, shards))
    assert len(data.worker_map) == sum(shard is not None for shard in shards)
    return data


def train(client, params, data, rounds, **options):
    options |= {"coll_cfg": COLLECTIVE, "verbose_eval": False}
    return dxgb.train(client, params, data, rounds, **options)


def _redirect_errors(folder, dask_worker):
    with (Path(folder) / str(os.getpid())).open("w") as log:
        original = os.dup(2)
        os.dup2(log.fileno(), 2)
    dask_worker.original_errors = original


def _restore_errors(dask_worker):
    os.dup2(dask_worker.original_errors, 2)
    os.close(dask_worker.original_errors)


@contextmanager
def collective_calls(client):
    """Yield a list that receives, for each worker that made any, its calls as (name, bytes)."""
    calls = []
    with tempfile.TemporaryDirectory() as folder, xgboost.config_context(verbosity=3):
        client.run(_redirect_errors, folder)
        try:
            yield calls
        finally:
            client.run(_restore_errors)
        for log in Path(folder).iterdir():
            if found := re.findall(r"Collective: (\w+) of (\d+) bytes", log.read_text()):
                calls.append([(name, int(size)) for name, size in found])
