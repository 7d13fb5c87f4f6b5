"""However a job fails, the workers that survive it are soon free for the next."""

import os
import signal
import time

import dask
import dask.array as da
import numpy as np
import pytest
import xgboost
from distributed import Client, LocalCluster, get_worker, wait
from xgboost import dask as dxgb
from xgboost.collective import Config


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        # Otherwise Dask gives up on a worker that is restarting 15 seconds after an earlier death.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        LocalCluster(n_workers=3, silence_logs=50, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def make_part(seed):
    return np.random.default_rng(seed).normal(size=(50, 3))


def spread_data(client):
    """Give each worker a part, which Dask can make again if that worker is lost."""
    client.wait_for_workers(3)
    workers = sorted(client.nthreads())
    parts = [
        client.submit(make_part, i, workers=[worker], allow_other_workers=True, pure=False)
        for i, worker in enumerate(workers)
    ]
    wait(parts)
    features = da.concatenate([da.from_delayed(part, (50, 3), float) for part in parts])
    return dxgb.DaskDMatrix(client, features, features[:, 0])


def saboteur(victim, kill):
    def strike():
        if get_worker().address == victim:
            time.sleep(0.2)  # The others are waiting for this worker by now.
            if kill:
                os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
            raise KeyError("sabotage")

    return strike


@pytest.mark.parametrize("kill", [False, True], ids=["raises", "killed"])
@pytest.mark.parametrize("moment", ["before joining", "while training"])
def test_a_failed_job_frees_every_worker(cluster, moment, kill):
    data = spread_data(cluster)
    victim, *others = data.worker_map
    strike = saboteur(victim, kill)

    def no_fixed_port():
        if moment == "before joining":
            strike()
        return 0

    class Strike(xgboost.callback.TrainingCallback):
        def after_iteration(self, *_):
            strike()

    # The timeout is left at its default of half an hour.
    config = Config(tracker_host_ip="127.0.0.1", worker_port=no_fixed_port)
    # Which error a killed worker gives is up to Dask.
    with pytest.raises(Exception, match=None if kill else "sabotage"):
        dxgb.train(cluster, {}, data, 3, callbacks=[Strike()], coll_cfg=config)
    for worker in others:
        assert cluster.submit(abs, -1, workers=[worker], pure=False).result(timeout=30) == 1

    config = Config(tracker_host_ip="127.0.0.1")
    result = dxgb.train(cluster, {}, spread_data(cluster), 3, coll_cfg=config)
    assert result["booster"].num_boosted_rounds() == 3
