"""Boosted trees as plain arrays, so that running them needs only NumPy."""

from typing import NamedTuple

import numpy as np

from bbi_filter.arrays import Floats, Ints

_ROWS_AT_ONCE = 256


class Trees(NamedTuple):
    """Full binary trees of one depth, a row each. Node n's children are 2n + 1 and 2n + 2."""

    feature: Ints
    threshold: Floats
    leaf: Floats

    def predict(self, rows: Floats) -> Floats:
        count, inner = self.feature.shape
        roots = np.arange(count, dtype=np.int32) * inner
        feature, threshold = self.feature.astype(np.int32).ravel(), self.threshold.ravel()
        scores = np.zeros(len(rows))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            batch = rows[start : start + _ROWS_AT_ONCE]
            offsets = np.arange(len(batch), dtype=np.int32)[:, None] * batch.shape[1]
            node = np.zeros((len(batch), count), np.int32)
            for _ in range(inner.bit_length()):
                at = node + roots
                node = 2 * node + 1 + (batch.take(feature.take(at) + offsets) > threshold.take(at))
            scores[start : start + len(batch)] = self.leaf[np.arange(count), node - inner].sum(1)
        return scores
