"""Data sets that are fetched from OpenML."""

from http.client import HTTPException
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.datasets import fetch_openml

from .tasks import Task

_OPENML = {"wine": (287, "charbonnier"), "higgs": (23512, "logistic")}


class DownloadError(OSError):
    """OpenML did not deliver a data set."""


def _fetch(data_id: int, parser: str) -> Any:
    try:
        return fetch_openml(data_id=data_id, as_frame=True, n_retries=1, parser=parser)
    except (OSError, HTTPException, ValueError) as error:
        raise DownloadError(f"OpenML did not deliver data set {data_id}: {error}") from error


def french_motor(folder: str | Path | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Load 678,013 French motor liability policies, and their claims by ``IDpol``.

    They are freMTPL2freq and freMTPL2sev from the R package CASdatasets (Dutang and Charpentier).

    Parameters
    ----------
    folder : path, optional
        Has ``fremtpl2.parquet`` and ``fremtpl2_sev.parquet``. Without it they come from OpenML
        (41214 and 41215), through scikit-learn's cache.

    Returns
    -------
    policies : DataFrame
        One row for each policy, with its ``Exposure``, its ``ClaimNb`` and its rating factors.
    claims : DataFrame
        The ``IDpol`` and the ``ClaimAmount`` of each claim.

    Raises
    ------
    DownloadError
        If there is no folder, and the data are not in the cache and cannot be fetched.
    """
    if folder is None:
        policies, claims = (_fetch(data_id, "pandas").frame for data_id in (41214, 41215))
    else:
        names = "fremtpl2.parquet", "fremtpl2_sev.parquet"
        policies, claims = (pd.read_parquet(Path(folder) / name) for name in names)
    for name in ("Area", "VehBrand", "VehGas", "Region"):
        policies[name] = policies[name].astype(str).str.strip("'").astype("category")
    policies = policies.drop(columns="ClaimAmount", errors="ignore").astype({"IDpol": int})
    return policies, claims[["IDpol", "ClaimAmount"]].astype({"IDpol": int})


def from_openml(name: str) -> Task:
    """Load ``wine`` (UCI Wine Quality) or ``higgs`` (UCI HIGGS), through scikit-learn's cache.

    Parameters
    ----------
    name : {"wine", "higgs"}
        The data set.

    Returns
    -------
    Task
        Of the family ``"charbonnier"`` for the wines, and ``"logistic"`` for the other.

    Raises
    ------
    DownloadError
        If it is not in the cache, and cannot be fetched.
    """
    data_id, family = _OPENML[name]
    # The default parser fails on classes that are numbers, under pandas 3.1.
    data = _fetch(data_id, "liac-arff")
    return Task.from_frame(name, family, data.frame, data.target.name, data.feature_names)
