"""Writes a booster as an ONNX graph, in which a set of levels stays one test."""

import json
from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
import xgboost

from .model_file import ModelFile, Tree, category_sets

if TYPE_CHECKING:
    import onnx

_OBJECTIVES = ("count:poisson", "reg:tweedie", "reg:gamma")
# The numbers of two of TreeEnsemble's tests.
_LESS_THAN, _MEMBER = 1, 6


def _add_tree(tree: Tree, fields: dict[str, list[Any]]) -> None:
    """Append to the attributes of a TreeEnsemble, which numbers its splits and leaves apart."""
    left, right, values = tree["left_children"], tree["right_children"], tree["split_conditions"]
    is_leaf, sets = left < 0, category_sets(tree)
    # A tree starts at a split, so a lone leaf gets one that leads to it on both sides.
    splits = np.flatnonzero(~is_leaf) if not is_leaf[0] else np.array([0])
    number = np.empty(len(left), int)
    number[splits] = len(fields["nodes_modes"]) + np.arange(len(splits))
    fields["tree_roots"].append(int(number[0]))
    number[is_leaf] = len(fields["leaf_weights"]) + np.arange(is_leaf.sum())
    fields["leaf_weights"] += values[is_leaf].tolist()

    for node in splits.tolist():
        on_set = node in sets
        # A value below the threshold goes to the left, but a member of the set to the right.
        sides = (0, 0) if is_leaf[node] else (left[node], right[node])
        for branch, child in zip(("true", "false"), sides[::-1] if on_set else sides, strict=True):
            fields[f"nodes_{branch}nodeids"].append(int(number[child]))
            fields[f"nodes_{branch}leafs"].append(int(is_leaf[child]))
        fields["nodes_modes"].append(_MEMBER if on_set else _LESS_THAN)
        fields["nodes_featureids"].append(0 if is_leaf[node] else int(tree["split_indices"][node]))
        fields["nodes_splits"].append(0 if on_set else values[node])
        fields["nodes_missing_value_tracks_true"].append(int(tree["default_left"][node] != on_set))
        if on_set:
            fields["membership_values"] += [*sets[node].tolist(), np.nan]


def to_onnx(booster: xgboost.Booster) -> "onnx.ModelProto":
    """Convert trees for counts or costs to ONNX. It needs the package ``onnx``.

    Parameters
    ----------
    booster : Booster
        Trees with one output, under the Poisson, Tweedie or Gamma objective. All rounds are used.

    Returns
    -------
    onnx.ModelProto
        Its input ``codes`` is a matrix of float32, with NaN for a missing value and a label's
        position among its categories for the label. Its output ``rates`` has one column.

    Raises
    ------
    TypeError
        If it is given an estimator, whose exposure and labels the graph would lose.
    ValueError
        If the booster is of another kind.
    """
    from onnx import TensorProto, helper, numpy_helper

    if not isinstance(booster, xgboost.Booster):
        raise TypeError("`to_onnx` takes a booster. Pass the estimator's `get_booster()`.")
    learner, file = json.loads(booster.save_config())["learner"], ModelFile(booster)
    intercepts = json.loads(learner["learner_model_param"]["base_score"])
    objective = learner["objective"]["name"]
    if objective not in _OBJECTIVES or len(intercepts) != 1 or not file.model.get("trees"):
        raise ValueError(f"`to_onnx` takes trees with one output, under one of {_OBJECTIVES}.")

    fields: dict[str, Any] = defaultdict(list)
    for position in range(len(file.model["trees"])):
        _add_tree(file.tree(position), fields)
        file.put_back(position)
    fields["leaf_targetids"] = [0] * len(fields["leaf_weights"])
    for name in fields.keys() & {"leaf_weights", "nodes_splits", "membership_values"}:
        fields[name] = numpy_helper.from_array(np.array(fields[name], np.float32))
    fields["nodes_modes"] = numpy_helper.from_array(np.array(fields["nodes_modes"], np.uint8))

    graph = helper.make_graph(
        [
            helper.make_node(
                "TreeEnsemble", ["codes"], ["trees"], domain="ai.onnx.ml", n_targets=1, **fields
            ),
            helper.make_node("Add", ["trees", "intercept"], ["margins"]),
            helper.make_node("Exp", ["margins"], ["rates"]),
        ],
        "steadyboost",
        [helper.make_tensor_value_info("codes", TensorProto.FLOAT, [None, booster.num_features()])],
        [helper.make_tensor_value_info("rates", TensorProto.FLOAT, [None, 1])],
        [numpy_helper.from_array(np.log(intercepts).astype(np.float32), "intercept")],
    )
    versions = [helper.make_opsetid("", 21), helper.make_opsetid("ai.onnx.ml", 5)]
    return helper.make_model_gen_version(graph, opset_imports=versions)
