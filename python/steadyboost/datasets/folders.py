"""Reads tasks from a folder of Parquet files, which a manifest describes."""

import json
from pathlib import Path

import pandas as pd

from ..extras import needs_extra
from .tasks import Task


class DataError(ValueError):
    """A folder of tasks cannot be read."""


def read_folder(folder: Path, *names: str) -> dict[str, Task]:
    """Read the tasks that a folder's ``manifest.json`` lists, or those of them that are named.

    Parameters
    ----------
    folder : Path
        Its manifest is a list of objects. Each has a Parquet ``file``, and the arguments of
        :meth:`Task.from_frame` apart from the frame.
    *names : str
        The tasks to read. With none, all are read.

    Returns
    -------
    dict of Task
        The tasks by name. A name that the manifest lacks is left out.

    Raises
    ------
    DataError
        If the manifest or a file is missing or malformed.
    """
    with needs_extra("Reading Parquet files"):
        import pyarrow  # noqa: F401

    tasks, where = {}, str(folder / "manifest.json")
    optional = ("categorical", "exposure", "weight", "group_column", "time_column")
    try:
        for entry in json.loads((folder / "manifest.json").read_bytes()):
            name = entry["name"]
            if not names or name in names:
                where = f"the task {name!r} in {folder}"
                frame = pd.read_parquet(folder / entry["file"])
                fields = entry["family"], frame, entry["target"], entry["features"]
                tasks[name] = Task.from_frame(name, *fields, **{k: entry.get(k) for k in optional})
    except KeyError as error:
        raise DataError(f"Cannot read {where}: a key or column is missing: {error}.") from error
    except (OSError, TypeError, ValueError) as error:
        raise DataError(f"Cannot read {where}: {error}.") from error
    return tasks
