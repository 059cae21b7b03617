"""Train boosted trees with LightGBM, and turn them into the arrays that bbi ships."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np

from bbi_filter.models.trees import Trees
from training.mlp import Examples

PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": 48,
    "max_depth": 6,
    "feature_fraction": 0.25,
    "lambda_l2": 30,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}


def train_trees(
    features: Sequence[str], books: Sequence[Examples], rounds: int, **parameters: Any
) -> Trees:
    return as_arrays(train_booster(books, rounds, **parameters), features)


def train_booster(books: Sequence[Examples], rounds: int, **parameters: Any) -> Any:
    rows, labels, offsets, weights = map(np.concatenate, zip(*books, strict=True))
    start = offsets if offsets.any() else None
    data = lightgbm.Dataset(
        rows, labels.astype(np.float32), weight=weights / weights.mean(), init_score=start
    )
    return lightgbm.train(PARAMETERS | parameters, data, rounds)


def as_arrays(booster: Any, features: Sequence[str]) -> Trees:
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    inner = 2 ** max(1, *map(_depth, roots)) - 1
    trees = Trees(
        features,
        np.zeros((len(roots), inner), np.int64),
        np.zeros((len(roots), inner), np.float32),
        np.zeros((len(roots), inner + 1), np.float32),
    )

    def fill(tree: int, at: int, node: dict[str, Any]) -> None:
        """A leaf above the full depth becomes a subtree of equal leaves."""
        if at >= inner:
            trees.leaf[tree, at - inner] = node["leaf_value"]
            return
        trees.feature[tree, at] = node.get("split_feature", 0)
        # Rounded down, so that a row of 32-bit numbers goes the way that it went in training.
        threshold = np.float32(exact := node.get("threshold", 0))
        trees.threshold[tree, at] = (
            np.nextafter(threshold, -np.inf) if float(threshold) > exact else threshold
        )
        fill(tree, 2 * at + 1, node.get("left_child", node))
        fill(tree, 2 * at + 2, node.get("right_child", node))

    for tree, root in enumerate(roots):
        fill(tree, 0, root)
    return trees


def _depth(node: dict[str, Any]) -> int:
    if "leaf_value" in node:
        return 0
    return 1 + max(_depth(node["left_child"]), _depth(node["right_child"]))
