"""Cuts a numeric feature into bands whose edges are round numbers."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xgboost.callback import TrainingCallback

from ..columns import Array
from .model_file import ModelFile

Singles = NDArray[np.float32]

# An edge may move by this share of a band, either way, to reach a rounder number.
_LEEWAY = 0.45
# A few rounds of capping bring the heaviest values near enough to the weight of one band.
_CAPPINGS = 8


def as_single(values: Any, origin: float = 0) -> Singles:
    """Return numbers as a booster compares them: from their origin, in single precision."""
    with np.errstate(over="ignore"):
        return (np.asarray(values, np.longdouble) - np.longdouble(origin)).astype(np.float32)


def roundest(low: float, high: float, origin: float = 0) -> float:
    """Return the roundest number that a booster reads as above `low`, and at most `high`.

    Both are in single precision and count from the origin, and the result does neither. Among
    numbers of as many digits, a last digit of 5 is the roundest, and then an even one.
    """
    ends = float(low) + origin, float(high) + origin
    middle, largest = sum(ends) / 2, max(*map(abs, ends), math.ulp(0))
    first = math.floor(math.log10(largest)) + 1
    for exponent in range(first, first - 18, -1):
        for step in (10, 5, 2):
            count = math.floor(middle / (step * 10.0 ** (exponent - 1)))
            for multiple in (count + 1, count):
                number = float(f"{multiple * step}e{exponent - 1}")
                if low < as_single(number, origin) <= high:
                    return number
    return ends[1]


def band_edges(values: Singles, weight: Array, n_bands: int, origin: float) -> Singles:
    """Return the edges between at most `n_bands` bands. A value on an edge belongs above it.

    Bands hold less weight towards the ends of the range, where rates tend to change fastest, as
    they do for the youngest drivers. A value that most rows share does not use up several bands.
    """
    present = ~np.isnan(values)
    distinct, position = np.unique(values[present], return_inverse=True)
    if len(distinct) <= n_bands:
        below = np.arange(len(distinct) - 1)
        above = below + 1
    else:
        mass = np.bincount(position, weight[present])
        for _ in range(_CAPPINGS):
            mass = np.minimum(mass, 2 * mass.sum() / n_bands)
        share = mass.cumsum()[:-1] / mass.sum()
        # Each gap between two values has a place, on a scale where every band is 1 wide.
        place = n_bands * np.arccos(np.clip(1 - 2 * share, -1, 1)) / np.pi
        targets = np.arange(1, n_bands)
        nearest = np.searchsorted((place[1:] + place[:-1]) / 2, targets)
        below = np.minimum(place.searchsorted(targets - _LEEWAY), nearest)
        above = np.maximum(place.searchsorted(targets + _LEEWAY), nearest + 1)
    edges = [roundest(distinct[i], distinct[j], origin) for i, j in zip(below, above, strict=True)]
    return np.unique(as_single(edges, origin))


def lowered(values: Singles, edges: Singles) -> Singles:
    """Move each value down to the edge of its band, so that a tree can split only at the edges."""
    floors = np.append(np.fmin.reduce(values, initial=np.float32(np.inf)), edges)
    return np.where(np.isnan(values), values, floors[edges.searchsorted(values, "right")])


def shortest(threshold: float, origin: float) -> float:
    """Return the number of the fewest digits that a booster reads as this threshold."""
    for digits in range(17):
        number = float(f"{threshold + origin:.{digits}e}")
        if as_single(number, origin) == threshold:
            return number
    raise ValueError(
        f"The threshold {threshold} from the origin {origin} has more digits than a table can "
        "hold. Subtract a constant from that column, and fit again."
    )


class TopBandOpener(TrainingCallback):
    """Keeps the numbers of a top band together, however far above its edge they lie.

    To part the blanks from all numbers, a tree takes a threshold of about twice the highest value
    in its training data. After :func:`lowered` that value is only the last edge, so larger numbers
    would go with the blanks. When training ends, this makes such thresholds infinite.

    Parameters
    ----------
    floors : dict
        The values that each feature with blanks has been lowered to, by its position.
    """

    def __init__(self, floors: dict[int, Singles]) -> None:
        super().__init__()
        self._floors = {feature: {-math.inf, *each.tolist()} for feature, each in floors.items()}
        self._first_round = 0

    def before_training(self, model: Any) -> Any:
        """Note where any earlier fit ends, since its trees have other edges."""
        self._first_round = model.num_boosted_rounds()
        return model

    def after_training(self, model: Any) -> Any:
        """Edit the new trees."""
        if not self._floors:
            return model
        file = ModelFile(model)
        first = file.model["iteration_indptr"][self._first_round]
        for position in range(first, len(file.model["trees"])):
            tree = file.tree(position)
            thresholds, features = tree["split_conditions"].tolist(), tree["split_indices"].tolist()
            for node in np.flatnonzero(tree["left_children"] >= 0).tolist():
                if (floors := self._floors.get(features[node])) and thresholds[node] not in floors:
                    thresholds[node] = math.inf
                    tree["split_conditions"] = thresholds
            file.put_back(position)
        file.store()
        return model
