"""Finds, among the errors of a failed job, the one that caused the others."""

from collections.abc import Sequence
from typing import Any

import distributed

from .._c_api import XGBoostError

# The library opens the error of every failed collective call with the first of these. The second
# is how a worker says that it stops because a check has failed elsewhere.
_SECOND_HAND = ("A collective operation failed.", "on another worker")


def is_second_hand(error: BaseException) -> bool:
    """Return whether the error says only that some other worker has failed or gone."""
    first_line = str(error).partition("\n")[0]
    return isinstance(error, XGBoostError) and any(words in first_line for words in _SECOND_HAND)


async def raise_root_cause(futures: Sequence[Any]) -> None:
    """Wait for the workers' tasks, and raise the first error that is a worker's own.

    That does not wait for the rest, which may still be expecting the one that failed.
    """
    pending = set(futures)
    while pending:
        done, pending = await distributed.wait(pending, return_when="FIRST_COMPLETED")
        for future in done:
            if future.status == "error" and not is_second_hand(await future.exception()):
                await future
