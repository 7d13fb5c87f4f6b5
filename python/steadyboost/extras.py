"""Turns a missing optional package into advice."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtraError(ModuleNotFoundError):
    """A feature needs a package from the extra ``all``."""


@contextmanager
def needs_extra(feature: str) -> Iterator[None]:
    """Wrap the imports that only the extra ``all`` provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{feature} needs the module `{error.name}`. With steadyboost installed, "
            "`pip install 'xgboost[all]'` adds it and the other optional packages.",
            name=error.name,
        ) from error
