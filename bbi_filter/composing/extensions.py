"""The longer phrases in which a term stands, and what each adds to it."""

import numpy as np

from bbi_filter.arrays import Ints, matches, shifted
from bbi_filter.composing.headings import Speller, joined
from bbi_filter.index import Heading, Piece
from bbi_filter.terms.candidates import Candidates
from bbi_filter.terms.phrases import content_words
from bbi_filter.terms.tags import NOUNS, Tag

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
        ends = candidates.last, candidates.first
        self._orders = [np.argsort(end, kind="stable") for end in ends]
        self._ends = [end[order] for end, order in zip(ends, self._orders, strict=True)]

    def of(self, rows: Ints, side: int) -> tuple[Ints, Ints]:
        """Pairs of one of these mentions and a longer one that extends it on this side."""
        first, last = self._candidates.first, self._candidates.last
        inner, at = matches(self._ends[side], (last, first)[side][rows])
        inner, outer = rows[inner], self._orders[side][at]
        longer = last[outer] - first[outer] > last[inner] - first[inner]
        return inner[longer], outer[longer]

    def added(self, inner: int, outer: int) -> Heading | None:
        """ "Hardware" for "hardware wallets", "death of" for "Luther's death"."""
        candidates, words = self._candidates, self._words
        owned = False
        if candidates.last[outer] == candidates.last[inner]:
            first, last = candidates.first[outer], candidates.first[inner] - 1
            first, last = first + self._article[first], last - self._article[last]
        else:
            first, last = candidates.last[inner] + 1, candidates.last[outer]
            owned = words.tag[first] == Tag.POSSESSIVE
            first += owned
        added = slice(first, last + 1)
        if Tag.POSSESSIVE in (words.tag[first], words.tag[last]) or not words.is_word[added].all():
            return None
        if not self.telling[added].any() or self._partitive[added].any():
            return None
        # "York" is no heading for "New York", nor "Sea" a subheading of "North".
        one_name = words.proper[candidates.first[outer]] & words.proper[candidates.last[outer]]
        if (one_name and not self.link[added].any()) or Tag.CONJUNCTION in words.tag[added]:
            return None
        heading = self._speller.span(first, last)
        if owned and words.rules.owner_link and not self.link[added].any():
            return joined([*heading.pieces, Piece(f" {words.rules.owner_link}")])
        return heading
