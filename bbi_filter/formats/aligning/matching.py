"""Which printed word each word of a manuscript became. Words are numbers here.

Phrases that occur once in each text are anchors, wherever they have moved to. The words between
two anchors are then compared with the printed words near them that nothing else has claimed.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Gap = tuple[int, int, int, int]
"""A run of unmatched words, and the printed positions of the words on either side."""

UNMATCHED = -1
"""As an index, it names the item that is appended to an array for this purpose."""

_PHRASE = 4
_HASH = np.int64(0x1E3779B97F4A7C15)
# A chain of anchors goes on across a skip of so many words. A short chain may be chance.
_LONGEST_SKIP = 50
_FEWEST_ANCHORS = 3
# In words: how much is compared at a time, and how much printed text may come before it.
_CHUNK = 400
_REACH = 1000
_SURE_MATCH = 3
# In words: a copy-editor's change to a word, and to a clause.
_SMALL_EDIT = 3
_REWORDING = 20


class Matcher:
    def __init__(self, text: Ints, passage_of: Ints, printed: Ints) -> None:
        self._text, self._passage_of, self._printed = text, passage_of, printed
        self._where = np.full(len(text), UNMATCHED)
        self._free = np.ones(len(printed), bool)
        here, there = _anchors(text, printed)
        # A paragraph that has moved takes its first words along, though another may start alike.
        within = passage_of[here] == passage_of[here + _PHRASE - 1]
        for chosen in (within, ~within):
            for step in range(_PHRASE):
                self._claim(here[chosen] + step, there[chosen] + step)
            for gap in self._gaps():
                self._narrowed(*gap, across=False)
        self.unanchored = self._free.copy()
        """The printed words that no anchor accounts for."""
        for gap in self._gaps():
            self._fill(*self._narrowed(*gap, across=True))

    def placed(self, page_of: Ints) -> Ints:
        """For each word, its printed position, or that of the few words that replaced it."""
        where, passage_of = self._where, self._passage_of
        for start, end, left, right in self._gaps():
            count, room = end - start, self._between(left, right)
            one_page = 0 <= left < right < len(page_of) and page_of[left] == page_of[right]
            if (one_page and count <= min(_REWORDING, 2 * len(room))) or (
                count <= _SMALL_EDIT and 0 < len(room) <= _SMALL_EDIT
            ):
                where[start:end] = room[np.arange(count) * len(room) // count]
            elif count <= _SMALL_EDIT:
                for neighbour in (min(end, len(where) - 1), max(start - 1, 0)):
                    beside = passage_of[start:end] == passage_of[neighbour]
                    if where[neighbour] != UNMATCHED:
                        where[start:end][beside] = where[neighbour]
        return where

    def _claim(self, here: Ints, there: Ints) -> None:
        open_to = (self._where[here] == UNMATCHED) & self._free[there]
        self._where[here[open_to]], self._free[there[open_to]] = there[open_to], False

    def _gaps(self) -> Iterator[Gap]:
        edges = np.diff(self._where == UNMATCHED, prepend=False, append=False).nonzero()[0]
        around = np.concatenate([[-1], self._where, [len(self._printed)]])
        for start, end in edges.reshape(-1, 2).tolist():
            yield start, end, around.item(start), around.item(end + 1)

    def _between(self, left: int, right: int) -> Ints:
        return self._free[left + 1 : max(right, 0)].nonzero()[0] + left + 1

    def _narrowed(self, start: int, end: int, left: int, right: int, across: bool) -> Gap:
        """Claim equal words from both ends, and if `across`, into other passages."""

        def joined(at: int) -> bool:
            owners = self._passage_of
            return across or (0 < at < len(owners) and owners[at - 1] == owners[at])

        while start < end and joined(start) and self._take(start, left + 1):
            start, left = start + 1, left + 1
        while start < end and joined(end) and self._take(end - 1, right - 1):
            end, right = end - 1, right - 1
        return start, end, left, right

    def _fill(self, start: int, end: int, left: int, right: int) -> None:
        if left < right:
            room = self._between(left, right)
        else:  # one side has moved, so only what adjoins either can belong here
            count = 2 * (end - start) + _SMALL_EDIT
            sides = self._between(left, left + count), self._between(max(right - count, -1), right)
            room = np.concatenate([sides[0], np.setdiff1d(sides[1], sides[0])])
        for first in range(start, end, _CHUNK):
            words = np.arange(first, min(first + _CHUNK, end))
            reach = len(words) + _REACH
            near = room if len(room) <= 2 * reach else np.append(room[:reach], room[-reach:])
            if not len(matched := self._compare(words, near)):
                break
            room = room[(room == matched[-1]).argmax() + 1 :]

    def _take(self, here: int, there: int) -> bool:
        if not 0 <= there < len(self._printed) or not self._free[there]:
            return False
        if same := bool(self._text[here] == self._printed[there]):
            self._where[here], self._free[there] = there, False
        return same

    def _compare(self, words: Ints, room: Ints) -> Ints:
        """Claim what matches, and return its printed positions."""
        ours, theirs = self._text[words].tolist(), self._printed[room].tolist()
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        # Any two texts share some single words, which count only where the two are much alike.
        shortest = _SURE_MATCH
        if 2 * sum(block.size for block in blocks) >= len(ours) - _SMALL_EDIT * (
            len(theirs) < len(ours)
        ):
            shortest = 1 if len(theirs) <= 3 * len(ours) + _REWORDING else 2
        pairs = [(a + n, b + n) for a, b, size in blocks if size >= shortest for n in range(size)]
        if shortest == _SURE_MATCH and 10 * len(pairs) < len(ours):
            pairs = []
        here, there = np.array(pairs, np.int64).reshape(-1, 2).T
        self._claim(words[here], matched := room[there])
        return matched


def _anchors(text: Ints, printed: Ints) -> tuple[Ints, Ints]:
    """Where each anchor starts in either text, in the order of the first."""
    (ours, here), (theirs, there) = _unique_phrases(text), _unique_phrases(printed)
    _, in_ours, in_theirs = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
    order = here[in_ours].argsort()
    here, there = here[in_ours][order], there[in_theirs][order]
    step = np.diff(there, prepend=0)
    chains = np.cumsum((step <= 0) | (np.abs(step - np.diff(here, prepend=0)) > _LONGEST_SKIP))
    sure = np.bincount(chains)[chains] >= _FEWEST_ANCHORS
    return here[sure], there[sure]


def _unique_phrases(words: Ints) -> tuple[Ints, Ints]:
    """A hash of each phrase that occurs once, and where it starts."""
    count = max(len(words) - _PHRASE + 1, 0)
    hashes = np.zeros(count, np.int64)
    for step in range(_PHRASE):
        hashes = hashes * _HASH + words[step : step + count]
    hashes, starts, counts = np.unique(hashes, return_index=True, return_counts=True)
    return hashes[counts == 1], starts[counts == 1]
