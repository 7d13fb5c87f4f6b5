"""Stops the tracker of a failed job, which frees the workers that are still waiting to start.

A worker that never joins has no connection whose closing the others could notice. Only Dask knows
that it is not coming.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from threading import Thread, Timer
from typing import Any

from .._c_api import XGBoostError
from ..tracker import RabitTracker

# The workers of a failed job take leave of its tracker, and would retry if it had gone already.
_GRACE_SECONDS = 2.0
_ROLL_CALL_SECONDS = 1.0

# The trackers that run in this process, which is the scheduler's, by port.
_RUNNING: dict[int | str, RabitTracker] = {}


def keep_running(tracker: RabitTracker) -> None:
    """Keep a started tracker alive until its job ends, however long that takes."""
    port = tracker.worker_args()["dmlc_tracker_port"]
    _RUNNING[port] = tracker

    def wait() -> None:
        try:
            tracker.wait_for()
        except XGBoostError:
            if _RUNNING.get(port) is tracker:  # It was not stopped on purpose.
                raise
        finally:
            if _RUNNING.get(port) is tracker:
                _RUNNING.pop(port, None)

    Thread(target=wait, daemon=True).start()


def _stop_soon(port: int | str) -> None:
    def stop(tracker: RabitTracker) -> None:
        with suppress(XGBoostError):  # It reports that its job is unfinished.
            tracker.free()

    if (tracker := _RUNNING.pop(port, None)) is not None:
        timer = Timer(_GRACE_SECONDS, stop, [tracker])
        timer.daemon = True
        timer.start()


@asynccontextmanager
async def stop_tracker_on_failure(
    client: Any, coll_args: Mapping[str, int | str], workers: Sequence[str]
) -> AsyncIterator[None]:
    """Stop the job's tracker if the block fails, or if one of the workers leaves the cluster."""

    async def stop() -> None:
        with suppress(Exception):  # The scheduler may be gone, and the job's own error says more.
            await client.run_on_scheduler(_stop_soon, coll_args["dmlc_tracker_port"])

    async def call_roll() -> None:
        # A lost worker's task does not always fail. It may queue behind one that waits for it.
        with suppress(OSError):
            present = set(workers)
            while present.issuperset(workers):
                await asyncio.sleep(_ROLL_CALL_SECONDS)
                present = set(await client.scheduler.ncores(workers=list(workers)))
            await stop()

    roll_call = asyncio.create_task(call_roll())
    try:
        yield
    except BaseException:
        await stop()
        raise
    finally:
        roll_call.cancel()
