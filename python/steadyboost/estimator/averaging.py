"""Joins boosters into one, whose margin is the mean of theirs."""

from collections.abc import Sequence

import numpy as np
import xgboost

from .model_file import ModelFile, change_leaves


def average_into_first(boosters: Sequence[xgboost.Booster]) -> None:
    """Give the first booster the trees of all. They must have been fitted to the same rows.

    That gives them the same intercept and categories, so only their trees differ.
    """
    if len(boosters) == 1:
        return
    files = list(map(ModelFile, boosters))
    joined, ends = files[0], [0]
    for file in files:
        ends += (ends[-1] + np.asarray(file.model["iteration_indptr"][1:])).tolist()
    model = joined.model
    model["trees"] = [tree for file in files for tree in file.model["trees"]]
    model["tree_info"], model["iteration_indptr"] = [0] * ends[-1], ends
    model["gbtree_model_param"] |= {"num_trees": str(ends[-1])}
    for position in range(ends[-1]):
        tree = joined.tree(position)
        tree["id"] = position
        change_leaves(tree, times=1 / len(files))
        joined.put_back(position)
    joined.store()
