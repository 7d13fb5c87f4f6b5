"""Random shapes, layouts, kinds of matrix and settings give stock's trees and predictions."""

import numpy as np
import pytest
import xgboost

import random_jobs
from steadyboost import _native
from steadyboost.checks import instruction_set

SEEDS = range(250)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_job_gives_stocks_result(stock, seed):
    _, expected = stock(random_jobs.fit, seed, {})
    predictions = None
    for name in _native.instruction_sets():
        with instruction_set(name):
            content, actual = random_jobs.fit(seed, {"step_control": "none"})
            assert actual == expected
            predictions = predictions or stock(random_jobs.predict, seed, content)
            assert random_jobs.predict(seed, content) == predictions


def test_the_seeds_meet_every_kind_of_matrix_with_one_batch_and_several():
    jobs = list(map(random_jobs.Job.draw, SEEDS))
    for role in (0, 1):
        kinds = {(job.matrices[role], job.batches) for job in jobs}
        assert len(kinds) == 2 * len(random_jobs.MATRICES)
    assert {job.layout for job in jobs} == set(random_jobs.LAYOUTS)


@pytest.mark.parametrize("batches", [1, 3])
@pytest.mark.parametrize("kind", random_jobs.MATRICES)
def test_our_defaults_give_one_model_from_every_kind_of_matrix(kind, batches, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.integers(0, 5, (3000, 3)).astype(
        float
    )  # So few values get the same bins in any sketch.
    label = rng.poisson(np.exp(0.4 * x[:, :1] - 0.3 * x[:, 1:2]))
    x[::9, 1] = np.nan
    params = {"objective": "count:poisson", "nthread": 2}
    job = random_jobs.Job(x, label, list("qqc"), params, "rows", [], batches, has_offset=True)

    def scores(kind):
        train = job.matrix(kind, np.arange(2000), tmp_path)
        valid, history = job.matrix(kind, np.arange(2000, 3000), tmp_path, train), {}
        evals = [(train, "train"), (valid, "valid")]
        xgboost.train(params, train, 8, evals=evals, evals_result=history, verbose_eval=False)
        return [list(each.values()) for each in history.values()]

    np.testing.assert_allclose(scores(kind), scores("plain"), rtol=1e-6)
