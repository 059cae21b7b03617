"""Boosted trees as plain arrays, so that running them needs only NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Columns, Floats, Ints, as_rows, in_batches
from bbi_filter.models import require_features

# So few that a batch's nodes stay in the processor's cache.
_NODES_AT_ONCE = 80_000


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
        batch = _NODES_AT_ONCE // len(self.leaf)
        return in_batches(lambda part: self._predict(rows[part]), len(rows), batch)

    def _predict(self, rows: Floats) -> Floats:
        columns, row = np.ascontiguousarray(rows.T), np.arange(len(rows))
        # Each row's node in each tree, numbered within the level across all trees.
        node = 2 * np.arange(len(self.leaf))[:, None]
        node = node + (columns[self.feature[:, 0]] > self.threshold[:, :1])
        for depth in range(1, self.feature.shape[1].bit_length()):
            level = slice(2**depth - 1, 2 ** (depth + 1) - 1)
            at = (self.feature[:, level] * len(rows)).take(node)
            at += row
            above = columns.take(at) > self.threshold[:, level].take(node)
            node += node
            node += above
        scores: Floats = self.leaf.take(node).sum(0)
        return scores
