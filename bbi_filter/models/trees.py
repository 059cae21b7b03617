"""Boosted trees as plain arrays, so that running them needs only NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import Columns, Floats, Ints, as_rows, changes, distinct, in_batches
from bbi_filter.models import require_features

# So few that a batch's nodes stay in the processor's cache.
_ROWS_AT_ONCE, _TREES_AT_ONCE = 8192, 16

Bits = NDArray[np.uint8]
"""Along the last axis, a bit for each row."""


class Trees(NamedTuple):
    """Full binary trees of one depth, a row each. Node n's children are 2n + 1 and 2n + 2."""

    features: Sequence[str]
    feature: Ints
    threshold: Floats
    leaf: Floats

    def logits(self, columns: Columns) -> Floats:
        require_features(self.features, columns)
        return self.predict(as_rows(columns))

    def predict(self, rows: Floats) -> Floats:
        """Many nodes make the same test, so each test is made once, for all rows."""
        thresholds, rank = distinct(self.threshold.ravel())
        tests, test_of_node = distinct(self.feature.ravel() * len(thresholds) + rank)
        test_of_node = test_of_node.reshape(self.feature.shape)
        feature, rank = np.divmod(tests, len(thresholds))
        starts = np.flatnonzero(changes(feature))
        groups = list(zip(feature[starts], np.split(thresholds[rank], starts[1:]), strict=True))

        def predict_part(part: slice) -> Floats:
            columns = np.ascontiguousarray(rows[part].T)
            above = np.vstack(
                [np.packbits(columns[f] > limits[:, None], 1) for f, limits in groups]
            )
            scores = np.zeros(len(columns.T), self.leaf.dtype)
            for at in range(0, len(self.leaf), _TREES_AT_ONCE):
                some = slice(at, at + _TREES_AT_ONCE)
                leaves = _leaves(above, test_of_node[some].T, len(scores))
                for values, leaf in zip(self.leaf[some], leaves, strict=True):
                    scores += values.take(leaf)
            return scores

        return in_batches(predict_part, len(rows), _ROWS_AT_ONCE)


def _leaves(above: Bits, tests: Ints, count: int) -> Ints:
    """For each tree, the leaf that each of so many rows reaches. `tests` go by node and tree."""
    leaf = np.zeros((tests.shape[1], count), np.min_scalar_type(len(tests)))
    # For each node of a level and each tree, the rows that come there.
    reached = np.full((1, len(leaf), above.shape[1]), 0xFF, np.uint8)
    while True:
        right = above.take(tests[len(reached) - 1 : 2 * len(reached) - 1], 0)
        right &= reached
        leaf += leaf
        leaf += np.unpackbits(np.bitwise_or.reduce(right), 1, count)
        if 2 * len(reached) > len(tests):
            return leaf
        reached = np.stack([reached ^ right, right], 1).reshape(2 * len(right), *right.shape[1:])
