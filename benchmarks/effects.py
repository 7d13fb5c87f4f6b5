"""Held-out deviance beside GPBoost's random effects, on the tasks with a factor of many levels."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from . import fits
from .scores import Model, score, splits_for
from .tasks import task_sets

HEADER = ("Task", "GPBoost", "Ours", "Ours / GPBoost")
_MODELS = Model(fits.gpboost_effects, "other"), Model(fits.xgboost_defaults, "ours")


def run(data: Path | None, *, quick: bool) -> Iterator[tuple[str, ...]]:
    """Yield a row for each task."""
    from gpboost.basic import GPBoostError

    for task in chain(*task_sets(data, quick=quick).values()):
        if not fits.many_levels(task.features):
            continue
        try:
            splits = 1 if quick else splits_for(task)
            theirs, ours = (score(model, task, splits) for model in _MODELS)
        except GPBoostError:
            yield task.name, "fails", "", ""
        else:
            yield task.name, *(f"{value:#.3g}" for value in (theirs, ours, ours / theirs))
