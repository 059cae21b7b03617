"""Where each caption is printed. A list of figures repeats it, so its words alone cannot tell."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

from numpy import bool_
from numpy.typing import NDArray

from bbi_filter.formats.aligning.matching import UNMATCHED, Ints

LABEL = re.compile(
    r"(?i:fig(?:ure|\.)|table|plate|map|listing|abb(?:ildung|\.)|tabelle)\s?[A-Z]?[\d.–-]*\d"
    r"(?:[.:](?!\d)|\s[–—A-Z]|$)"
)
"""The start of a caption that no markup shows to be one."""

_NEAREST = 50
"""How many places of a pair of words are tried, on either side of the caption's own."""
# In words: how much of a caption is sought, and how much a copy-editor may have added.
_OPENING = 20
_ADDED = 4
_NEARLY_BEST = 0.7
_BACKWARD = 1000
"""In words. A figure tends to follow its place in the text, so one before counts as further."""


class Captions:
    def __init__(self, printed: Ints, free: NDArray[bool_]) -> None:
        """`free` are the printed words that do not surely belong to the text or the notes."""
        self._places: dict[tuple[int, ...], list[int]] = defaultdict(list)
        words = printed.tolist()
        for at in free.nonzero()[0].tolist():
            self._places[words[at],].append(at)
            if at and free[at - 1]:
                self._places[words[at - 1], words[at]].append(at)

    def place(self, words: list[int], near: int) -> int:
        """A printed position within the caption. `near` is that of the text before it."""
        phrases: list[tuple[int, ...]] = [*pairwise(words[:_OPENING])] or [(*words,)]
        hits = []
        for number, phrase in enumerate(phrases):
            places = self._places.get(phrase, [])
            middle = bisect_left(places, near)
            hits += [(at, number) for at in places[max(middle - _NEAREST, 0) : middle + _NEAREST]]
        hits.sort()
        # The order of the words does not count, as pdfium may swap the lines of a turned page.
        scores: dict[int, int] = defaultdict(int)
        for first, (at, _) in enumerate(hits):
            close = hits[first : bisect_left(hits, (at + len(phrases) + _ADDED,))]
            middle = close[len(close) // 2][0]
            scores[middle] = max(scores[middle], len({number for _, number in close}))
        least = max(len(phrases) / 2, _NEARLY_BEST * max(scores.values(), default=0))
        found = (at for at, score in scores.items() if score >= least)
        return min(
            found, key=lambda at: abs(at - near) + _BACKWARD * (at < near), default=UNMATCHED
        )
