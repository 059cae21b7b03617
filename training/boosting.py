"""Train boosted trees with LightGBM, and turn them into the arrays that bbi ships."""

from typing import Any

import lightgbm
import numpy as np

from bbi_filter.analysis.arrays import Floats
from bbi_filter.ranking.learned.trees import Trees

PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": 48,
    "max_depth": 6,
    "feature_fraction": 0.25,
    "min_data_in_leaf": 150,
    "lambda_l2": 30,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}


def boost(
    rows: Floats, labels: Floats, weights: Floats, offsets: Floats, rounds: int, learning: float
) -> Trees:
    """`learning` is the rate times the rounds, so that fewer rounds go as far in coarser steps."""
    data = lightgbm.Dataset(rows, labels, weight=weights / weights.mean(), init_score=offsets)
    return as_arrays(
        lightgbm.train(PARAMETERS | {"learning_rate": learning / rounds}, data, rounds)
    )


def as_arrays(booster: Any) -> Trees:
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    inner = 2 ** max(map(_depth, roots)) - 1
    trees = Trees(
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
        trees.threshold[tree, at] = node.get("threshold", 0)
        fill(tree, 2 * at + 1, node.get("left_child", node))
        fill(tree, 2 * at + 2, node.get("right_child", node))

    for tree, root in enumerate(roots):
        fill(tree, 0, root)
    return trees


def _depth(node: dict[str, Any]) -> int:
    if "leaf_value" in node:
        return 0
    return 1 + max(_depth(node["left_child"]), _depth(node["right_child"]))
