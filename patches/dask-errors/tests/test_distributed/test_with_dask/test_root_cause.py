"""The error of a failed job is that of the worker that failed first."""

import time

import numpy as np
import pytest
from distributed import Client, LocalCluster, get_worker
from xgboost import collective
from xgboost import dask as dxgb
from xgboost.testing.dask import get_rabit_args


def fail_on_one_worker(arguments, culprit):
    try:
        with dxgb.CommunicatorContext(**arguments):
            if get_worker().address == culprit:
                raise KeyError("the cause")
            collective.allreduce(np.ones(4), collective.Op.SUM)
    except KeyError:
        time.sleep(0.5)  # The other worker's lost connection is reported first.
        raise


def test_the_cause_is_raised_even_if_it_arrives_last():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        workers = list(client.nthreads())
        arguments = get_rabit_args(client, len(workers))
        job = client, fail_on_one_worker, arguments, workers[0]
        with pytest.raises(KeyError, match="the cause"):
            client.sync(dxgb.map_worker_partitions, *job, workers=workers)
