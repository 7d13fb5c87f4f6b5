"""Takes a fitted booster up again: to load it, to train it further, or to convert it."""

from typing import Any

import xgboost
from xgboost.sklearn import XGBModel

from ..columns import Columns
from .balance import scale_predictions
from .model_file import ModelFile
from .new_labels import admit_labels
from .state import ATTRIBUTE, State


def open_model(source: Any) -> tuple[xgboost.Booster, State]:
    """Return a copy of the booster of an estimator or a file, and the state that it holds."""
    source = source.get_booster() if isinstance(source, XGBModel) else source
    booster = xgboost.Booster(model_file=source)
    booster.set_attr(scikit_learn=None)
    return booster, State.read(booster)


def resume(booster: xgboost.Booster, before: Columns, after: Columns) -> None:
    """Ready a booster for more rounds, on data that has turned its columns into `after`."""
    # The first two would hide the new trees, and the last would describe a checkpoint.
    booster.set_attr(best_iteration=None, best_score=None, **{ATTRIBUTE: None})
    admit_labels(booster, before, after)


def without_names(fitted: xgboost.Booster) -> xgboost.Booster:
    """Return a copy that has no names of features or of categories, and no state of ours."""
    booster = fitted.copy()
    # A model of the first saved format also needs the changes that a fit now ends with.
    scale_predictions(booster, 1)
    file = ModelFile(booster)
    file.forget_labels()
    file.store()
    booster.feature_names = None
    booster.set_attr(**{ATTRIBUTE: None})
    return booster
