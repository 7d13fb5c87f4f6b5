"""Says in a few lines what a search chose."""

from typing import Any

import xgboost

from .model_file import ModelFile


def _size(booster: xgboost.Booster) -> str:
    file, n_leaves = ModelFile(booster), 0
    n_trees = len(file.model["trees"])
    for position in range(n_trees):
        n_leaves += int((file.tree(position)["left_children"] < 0).sum())
        file.put_back(position)
    return f"{n_trees:,} trees with {n_leaves:,} leaves in all"


def summarise(record: dict[str, Any], power: float, booster: xgboost.Booster) -> str:
    """Describe the record of a search, and the booster that came of it."""
    scores = record["results"]["mean_test_score"]
    folds = f"{record['n_compared']}"
    folds += f" of {record['n_folds']}" if record["n_compared"] < record["n_folds"] else ""
    chosen, *others = (
        ", ".join(f"{name}={value}" for name, value in sorted(setting.items()))
        for setting in record["settings"]
    )
    lines = [
        f"Settings compared: {len(scores)}. Folds: {folds}. Power: {power:g}.",
        f"Chosen: {chosen or 'nothing, as every parameter was set'}.",
        f"Held-out deviance explained: {scores[record['best_index']]:.2%}, "
        f"against {scores[0]:.2%} with the defaults.",
        *(f"Averaged with: {other}." for other in others),
        f"Model: {_size(booster)}.",
    ]
    return "\n".join(lines + ["The time limit cut the search short."] * record["out_of_time"])
