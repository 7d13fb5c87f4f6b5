"""Edits a booster through its model file, in ways that any reader of such files understands."""

from typing import Any, TypeAlias

import numpy as np
import xgboost
from numpy.typing import NDArray

from .ubjson import decode, encode

Codes: TypeAlias = NDArray[np.integer[Any]]

_CODE = np.dtype(">i4")
_NO_CATEGORIES = encode({"categories_nodes": np.empty(0, ">i4")})[1:-1]


class Tree:
    """The fields of a tree, by their names in the file. A leaf's value is in "split_conditions".

    An array is changed by assigning a new one, or a list. It keeps the type that the file has.
    """

    def __init__(self, data: bytes) -> None:
        self._data: bytes | None = data
        self._fields = decode(data)

    def __getitem__(self, key: str) -> Any:
        """Return a field."""
        return self._fields[key]

    def __setitem__(self, key: str, value: Any) -> None:
        """Replace a field."""
        old, self._data = self._fields[key], None
        self._fields[key] = np.asarray(value, old.dtype) if isinstance(old, np.ndarray) else value

    def __bytes__(self) -> bytes:
        """Return the tree as the file holds it."""
        self._data = self._data or bytes(encode(self._fields))
        return self._data


class ModelFile:
    """A booster's model, in which dropout's weights have been multiplied into the leaves.

    Attributes
    ----------
    model : dict
        The part that holds the trees, each in bytes, or the linear booster's weights.
    """

    def __init__(self, booster: xgboost.Booster) -> None:
        self._booster = booster
        self._content = decode(booster.save_raw("ubj"))
        self._opened: dict[int, Tree] = {}
        self.model: dict[str, Any] = self._content["learner"]["gradient_booster"]["model"]
        for i, weight in enumerate(self.model.pop("weight_drop", [])):
            change_leaves(self.tree(i), times=weight)
            self.put_back(i)

    def with_categorical_splits(self) -> list[int]:
        """Return the positions of the trees that have any."""
        return [i for i, tree in enumerate(self.model["trees"]) if _NO_CATEGORIES not in tree]

    def smallest_first(self) -> list[int]:
        """Return the positions of all trees by their size, and among equals from the last."""
        trees = self.model["trees"]
        return sorted(range(len(trees)), key=lambda i: (len(trees[i]), -i))

    def tree(self, position: int) -> Tree:
        """Return a tree to read or to edit."""
        if position not in self._opened:
            self._opened[position] = Tree(self.model["trees"][position])
        return self._opened[position]

    def put_back(self, position: int) -> None:
        """Return an opened tree to bytes, so that a pass over all trees holds only one twice."""
        self.model["trees"][position] = bytes(self._opened.pop(position))

    def add_empty_round(self) -> int:
        """Add a round of trees that are one leaf of 0 each. Return the position of the first."""
        model, tree = self.model, Tree(self.model["trees"][0])
        for key in ("split_conditions", "split_indices", "split_type", "default_left"):
            tree[key] = [0]
        tree["base_weights"] = tree["loss_changes"] = [0]
        tree["left_children"] = tree["right_children"] = [-1]
        tree["parents"], tree["sum_hessian"] = tree["parents"][:1], tree["sum_hessian"][:1]
        tree["tree_param"] |= {"num_nodes": "1", "num_deleted": "0"}
        set_category_sets(tree, {})

        ends = model["iteration_indptr"]
        first, end = int(ends[-1]), int(2 * ends[-1] - ends[-2])
        for position in range(first, end):
            tree["id"] = position
            model["trees"].append(bytes(tree))
        model["iteration_indptr"] = [*ends, end]
        model["tree_info"] = [*model["tree_info"], *[0] * (end - first)]
        model["gbtree_model_param"]["num_trees"] = str(end)
        attributes = self._content["learner"]["attributes"]
        if "best_iteration" in attributes:  # XGBoost's estimators would stop before the new round.
            attributes["best_iteration"] = str(len(ends) - 1)
        return first

    def forget_labels(self) -> None:
        """Drop the names of the categories. The splits keep their codes."""
        if labels := self.model.get("cats"):
            self.model["cats"] = {key: value[:0] for key, value in labels.items()}

    def store(self) -> None:
        """Load the edited model into the booster."""
        for position in list(self._opened):
            self.put_back(position)
        self._booster.load_model(encode(self._content))


def change_leaves(tree: Tree, *, times: float = 1, plus: float = 0) -> None:
    """Scale and shift every leaf of a tree."""
    values = tree["split_conditions"]
    tree["split_conditions"] = np.where(tree["left_children"] < 0, values * times + plus, values)


def category_sets(tree: Tree) -> dict[int, Codes]:
    """Return the codes that go to the right at each categorical split, in ascending order.

    They stay arrays, because one tree can name millions.
    """
    codes = tree["categories"]
    parts = (tree[f"categories_{part}"].tolist() for part in ("nodes", "segments", "sizes"))
    return {node: codes[start : start + size] for node, start, size in zip(*parts, strict=True)}


def set_category_sets(tree: Tree, sets: dict[int, Codes]) -> None:
    """Replace what :func:`category_sets` returns."""
    nodes = sorted(sets)
    sizes = np.array([len(sets[node]) for node in nodes], int)
    tree["categories"] = np.concatenate(
        [np.empty(0, _CODE), *map(sets.__getitem__, nodes)], dtype=_CODE
    )
    tree["categories_nodes"], tree["categories_sizes"] = nodes, sizes
    tree["categories_segments"] = sizes.cumsum() - sizes
