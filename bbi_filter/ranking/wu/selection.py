"""Choose the items, each a term in a context: lines 14 to 19 of the paper's Algorithm 1."""

import heapq
from bisect import bisect_left, insort

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints


def select(context: Ints, score: Floats, size: int, widest_gap: int, contexts: int) -> Ints:
    """The `size` best items, traded so that no stretch of over `widest_gap` contexts lacks one.

    The paper's loop never ends if the bound cannot be met. This one fills the widest gap first,
    passes over a gap with no item in it, and stops when no item can be spared. Each trade narrows
    a gap that is too wide and opens none, so it ends.
    """
    order = np.argsort(context, kind="stable")
    index = _Index(context[order], score[order], size, widest_gap, contexts)
    index.repair()
    return np.sort(order[np.array(index.chosen[1:-1], np.int64) - 1])


class _Index:
    """Items are numbered in reading order, between two that stand for the book's ends."""

    def __init__(
        self, context: Ints, score: Floats, size: int, widest_gap: int, contexts: int
    ) -> None:
        self.context = [0, *context.tolist(), contexts - 1]
        self.score = np.concatenate([[np.inf], score, [np.inf]])
        self.widest_gap = widest_gap
        best = np.sort(np.argsort(-score, kind="stable")[:size]) + 1
        self.chosen: list[int] = [0, *best.tolist(), len(context) + 1]
        self.weakest = sorted((float(self.score[item]), item) for item in self.chosen[1:-1])
        self.gaps: list[tuple[int, int, int]] = []
        for at in range(1, len(self.chosen)):
            self._note_gap(self.context[self.chosen[at - 1]], self.context[self.chosen[at]])

    def repair(self) -> None:
        while self.gaps:
            _, start, end = heapq.heappop(self.gaps)
            first, stop = bisect_left(self.context, start + 1), bisect_left(self.context, end)
            if first >= stop:
                continue
            added = first + int(self.score[first:stop].argmax())
            insort(self.chosen, added)
            at = bisect_left(self.chosen, added)
            # Its neighbours may have become spare.
            for item in self.chosen[at - 1 : at + 2]:
                heapq.heappush(self.weakest, (float(self.score[item]), item))
            if not self._remove_weakest_spare():
                del self.chosen[at]
                return
            self._note_gap(start, self.context[added])
            self._note_gap(self.context[added], end)

    def _note_gap(self, start: int, end: int) -> None:
        if end - start > self.widest_gap:
            heapq.heappush(self.gaps, (start - end, start, end))

    def _remove_weakest_spare(self) -> bool:
        """An item is spare if its neighbours are close enough to each other without it."""
        chosen, context = self.chosen, self.context
        while self.weakest:
            item = heapq.heappop(self.weakest)[1]
            at = bisect_left(chosen, item)
            inner = chosen[at] == item and 0 < at < len(chosen) - 1
            if inner and context[chosen[at + 1]] - context[chosen[at - 1]] <= self.widest_gap:
                del chosen[at]
                return True
        return False
