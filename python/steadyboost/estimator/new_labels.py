"""Gives the reserved level of each factor, which stands for all new labels, the average rate.

Training has no row of that level, so the trees are edited afterwards:

1. At each split on its factor the level joins the child with the larger Hessian sum. So the other
   features act on a new label as they do on most rows, and not as on a rare level or on blanks.
2. A small tree gets splits above its root that lead the level to a leaf of its own. That leaf is
   set so that the training rows would keep their total if they all had the new label.

The effects of related factors do not simply multiply. So factors share such a tree in groups, and
each combination of new labels within a group has its own leaf. No tree is added, and no row with
known labels changes its prediction.

A graft makes its factors interact with every feature of its tree. So a model that has to stay a sum
of small tables is an exception: there each factor gets a new tree, which has no other split.
"""

from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from ..columns import Array, Columns, as_matrix, take_rows
from .model_file import ModelFile, Tree, category_sets, set_category_sets
from .predictor import Predictor
from .samples import Sample

# A group of g factors takes 2^g - 1 leaves, and a prediction on `_ROWS` rows for each.
_GROUP_SIZE = 3
# So many rows, spread evenly over the rates of many more, give the average to a few percent.
_ROWS, _DRAWS_PER_ROW = 256, 16
# A table shows that average to its readers, and takes only one leaf for each factor.
_ROWS_FOR_TABLES = 2048
# SHAP divides by a node's Hessian sum. This share of the root's is too small to move its values.
_TOKEN_SHARE = 1e-7
_NO_PARENT = 2**31 - 1


def _reserved_codes(columns: Columns) -> dict[int, int]:
    """Return the code of the reserved level, by the position of its feature."""
    factors = enumerate(map(columns.factors.get, columns.features))
    return {i: len(factor.labels) for i, factor in factors if factor and factor.reserved}


def _join_heavier_children(tree: Tree, reserved: dict[int, int]) -> None:
    hessian, nodes = tree["sum_hessian"], tree["categories_nodes"]
    to_right = hessian[tree["right_children"][nodes]] > hessian[tree["left_children"][nodes]]
    if not to_right.any():  # A code that a split does not name goes to the left.
        return
    sets = category_sets(tree)
    for node in nodes[to_right].tolist():
        # The reserved code is the highest, and the trees of an earlier fit already have it.
        if sets[node][-1] != (code := reserved[tree["split_indices"][node]]):
            sets[node] = np.concatenate([sets[node], [code]], dtype=sets[node].dtype)
    set_category_sets(tree, sets)


def _graft(tree: Tree, group: list[int], reserved: dict[int, int], gains: dict[int, float]) -> None:
    """Put a complete tree on top, whose levels ask in turn if each feature of `group` is new.

    Its nodes are numbered row by row. The old root takes the place of its first leaf, where no
    label is new, and the other old nodes follow its last.
    """
    n_splits, n_old = 2 ** len(group) - 1, len(tree["parents"])
    splits = np.arange(n_splits)
    features = np.repeat(group, 2 ** np.arange(len(group)))

    def renumbered(nodes: Any) -> Any:
        return np.where(nodes < 0, -1, nodes + np.where(nodes == 0, n_splits, 2 * n_splits))

    sets = {int(renumbered(np.array(node))): codes for node, codes in category_sets(tree).items()}
    sets |= {node: np.array([reserved[feature]]) for node, feature in enumerate(features.tolist())}
    left, right, parents = (
        renumbered(tree[key].astype(np.int64))
        for key in ("left_children", "right_children", "parents")
    )
    parents[0] = (n_splits - 1) // 2
    moved = {"left_children": left, "right_children": right, "parents": parents}

    root = float(tree["sum_hessian"][0]) or 1.0
    hessian = [0.0] * n_splits + [root] + [_TOKEN_SHARE * root] * n_splits
    for node in reversed(range(n_splits)):
        hessian[node] = hessian[2 * node + 1] + hessian[2 * node + 2]
    # Each array's entries for the new splits, and for the new leaves.
    added: dict[str, tuple[Any, Any]] = {
        "base_weights": (tree["base_weights"][0], 0),
        "default_left": (1, 0),
        "left_children": (2 * splits + 1, -1),
        "right_children": (2 * splits + 2, -1),
        # With its feature's mean gain, a split leaves the default importances as they were.
        "loss_changes": ([gains[feature] for feature in features], 0),
        "parents": ([_NO_PARENT, *splits[:-1] // 2], (splits + n_splits) // 2),
        "split_conditions": (0, 0),
        "split_indices": (features, 0),
        "split_type": (1, 0),
        "sum_hessian": (hessian[:n_splits], hessian[n_splits + 1 :]),
    }
    for key, (of_splits, of_leaves) in added.items():
        old, new = moved.get(key, tree[key]), np.empty(n_old + 2 * n_splits)
        new[:n_splits], new[n_splits] = of_splits, old[0]
        new[n_splits + 1 : 2 * n_splits + 1], new[2 * n_splits + 1 :] = of_leaves, old[1:]
        tree[key] = new
    tree["tree_param"] |= {"num_nodes": str(n_old + 2 * n_splits)}
    set_category_sets(tree, sets)


def _typical_rows(weight: Array, mean: Array, n_rows: int) -> tuple[NDArray[np.intp], Array]:
    """Return a few rows, and weights under which they stand for all.

    Rows are drawn half by their weight and half by their expected total, so that neither the
    large and safe nor the small and risky are missed.
    """
    chance = weight * (1 + mean * (weight.sum() / np.sum(weight * mean)))
    ends, n_draws = chance.cumsum(), n_rows * _DRAWS_PER_ROW
    draws = (np.arange(n_draws) + np.random.default_rng(0).random(n_draws)) / n_draws
    rows = ends[:-1].searchsorted(draws * ends[-1])
    rows = rows[mean[rows].argsort(kind="stable")][_DRAWS_PER_ROW // 2 :: _DRAWS_PER_ROW]
    return rows, weight[rows] / chance[rows]


def _with_new_labels(rows: Any, group: list[int], reserved: dict[int, int]) -> Any:
    """Return a copy of the rows for each new leaf of a graft, with the labels that lead there."""
    leaves = np.arange(1, 2 ** len(group))
    copies = np.tile(rows, (len(leaves), 1, 1))
    for bit, feature in enumerate(reversed(group)):
        copies[leaves >> bit & 1 == 1, :, feature] = reserved[feature]
    return copies


def price_new_labels(
    predictor: Predictor, train: Sample, mean: Array, additive: bool = False
) -> None:
    """Edit a booster, whose predictions for the training rows are `mean`.

    If it is `additive`, no features come to share a path that did not before.
    """
    booster, columns = predictor.booster, predictor.columns
    if not (reserved := _reserved_codes(columns)):
        return
    scores: dict[str, Any] = booster.get_score(importance_type="gain")
    names = {i: columns.booster_name(columns.features[i]) for i in reserved}
    gains = {i: scores[name] for i, name in names.items() if name in scores}
    if not gains:  # No tree splits on a factor.
        return

    file = ModelFile(booster)
    trees = file.smallest_first()
    for position in file.with_categorical_splits():
        _join_heavier_children(file.tree(position), reserved)
        file.put_back(position)

    ranked = sorted(gains, key=gains.__getitem__, reverse=True)
    if additive:
        groups, hosts = [[feature] for feature in ranked], [file.add_empty_round() for _ in ranked]
    else:
        # A new label skips the old part of its tree, so the smallest trees are taken. If there are
        # too few, groups are stacked, with the stronger factors on top.
        groups = [ranked[i : i + _GROUP_SIZE][::-1] for i in range(0, len(ranked), _GROUP_SIZE)]
        hosts = [trees[i % len(trees)] for i in range(len(groups))]
    for group, host in zip(groups[::-1], hosts[::-1], strict=True):
        _graft(file.tree(host), group, reserved, gains)
    file.store()

    rows, weight = _typical_rows(train.weight, mean, _ROWS_FOR_TABLES if additive else _ROWS)
    typical = as_matrix(take_rows(train.features, rows))
    cases = np.concatenate([_with_new_labels(typical, group, reserved) for group in groups])
    totals = predictor.rates(cases.reshape(-1, cases.shape[2])).reshape(-1, len(rows)) @ weight
    leaves = np.log(mean[rows] @ weight / totals)
    shift = dict.fromkeys(hosts, 0)  # A graft moves the nodes of those below it.
    for group, host in zip(groups, hosts, strict=True):
        n_leaves = 2 ** len(group) - 1
        first = shift[host] + n_leaves + 1
        values = file.tree(host)["split_conditions"].copy()
        values[first : first + n_leaves], leaves = leaves[:n_leaves], leaves[n_leaves:]
        file.tree(host)["split_conditions"] = values
        shift[host] += 2 * n_leaves
    file.store()


def admit_labels(booster: xgboost.Booster, before: Columns, after: Columns) -> None:
    """Ready a booster for more training, in which labels that it never had start as new ones."""
    if all(f.categories.equals(after.factors[n].categories) for n, f in before.factors.items()):
        return
    file, old, new = ModelFile(booster), _reserved_codes(before), _reserved_codes(after)
    for position in file.with_categorical_splits():
        tree = file.tree(position)
        sets = category_sets(tree)
        for node, codes in sets.items():
            feature = tree["split_indices"][node]
            if old.get(feature) == codes[-1]:
                sets[node] = np.append(codes, np.arange(old[feature] + 1, new[feature] + 1))
        set_category_sets(tree, sets)
        file.put_back(position)
    # A booster that has no categories takes those of the next data that it is trained on.
    file.forget_labels()
    file.store()
