"""The longer phrases in which a term stands, and what each adds to it."""

from itertools import takewhile

import numpy as np

from bbi_filter.analysis.arrays import Ints, shifted, spread
from bbi_filter.analysis.tags import NOUNS, Tag
from bbi_filter.composing.headings import Speller, joined
from bbi_filter.entities.candidates import Candidates
from bbi_filter.entities.phrases import content_words
from bbi_filter.model.index import Heading, Piece

BEFORE, AFTER = 0, 1
"""The side on which a phrase adds its words."""


class Extensions:
    def __init__(self, candidates: Candidates, speller: Speller) -> None:
        self._candidates, self._speller = candidates, speller
        self._words = words = candidates.words
        rules, content = words.rules, content_words(words)
        self.telling = content & ~words.among(rules.filler | rules.vague)
        """Whether a word says something in a subheading."""
        self.link = words.among(rules.links)
        self._partitive = words.among(rules.partitives | rules.filler) & shifted(self.link, 1)
        self._article = words.among(rules.articles)
        self.whole = ~shifted(content & ~words.among(rules.vague), -1)[candidates.first]
        self.whole &= ~shifted(words.tagged(*NOUNS), 1)[candidates.last]
        """Whether a mention is all of its noun phrase."""
        self._orders = candidates.by_last, candidates.by_first
        self._ends = candidates.last, candidates.first
        self._places = [_inverse(order) for order in self._orders]

    def of(self, row: int, side: int) -> list[int]:
        """The longer mentions that extend this one on a side."""
        ends, later = self._ends[side], self._orders[side][self._places[side][row] + 1 :]
        return list(takewhile(lambda other: ends[other] == ends[row], map(int, later)))

    def within(self, rows: Ints, side: int) -> tuple[Ints, Ints]:
        """Pairs of a shorter mention and one of these, which extends it on this side."""
        order, ends = self._orders[side], self._ends[side]
        start = ends[order].searchsorted(ends[rows])
        counts = self._places[side][rows] - start
        return order[spread(start, counts)], rows.repeat(counts)

    def added(self, inner: int, outer: int) -> Heading | None:
        """ "Hardware" for "hardware wallets", "death of" for "Luther's death"."""
        candidates, words = self._candidates, self._words
        owned = False
        if candidates.last[outer] == candidates.last[inner]:
            first, last = candidates.first[outer], candidates.first[inner] - 1
            first, last = first + self._article[first], last - self._article[last]
        else:
            first, last = candidates.last[inner] + 1, candidates.last[outer]
            owned = words.tag.item(first) == Tag.POSSESSIVE
            first += owned
        added = slice(first, last + 1)
        tags = words.tag[added].tolist()
        if not tags or Tag.POSSESSIVE in (tags[0], tags[-1]) or Tag.PUNCTUATION in tags:
            return None
        if not self.telling[added].any() or self._partitive[added].any():
            return None
        # "York" is no heading for "New York", nor "Sea" a subheading of "North".
        one_name = words.proper[candidates.first[outer]] & words.proper[candidates.last[outer]]
        if (one_name and not self.link[added].any()) or Tag.CONJUNCTION in tags:
            return None
        heading = self._speller.span(first, last)
        if owned and words.rules.owner_link and not self.link[added].any():
            return joined([*heading.pieces, Piece(f" {words.rules.owner_link}")])
        return heading


def _inverse(order: Ints) -> Ints:
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places
