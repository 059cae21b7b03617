"""Which capitals are a word's own, and which it owes to a title or the start of a sentence."""

import numpy as np

from bbi_filter.analysis.arrays import Flags, changes, run_numbers, runs_of, shifted
from bbi_filter.analysis.lexicon import shipped_lexicon
from bbi_filter.analysis.tags import NAMES, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.phrases import MARKED, species
from bbi_filter.model.manuscript import VERBATIM, Role


class Capitals:
    def __init__(self, words: Words) -> None:
        self._words = words
        side_head = _side_heads(words)
        self.telling = words.telling_case & ~side_head
        """Whether a word's case is its own."""
        self.small = _small_capitals(words)
        self._little = words.among(words.rules.glue) | words.tagged(Tag.POSSESSIVE)
        lower = words.count_by_word(~words.capital)
        self._usually_lower = (lower > words.count_by_word(words.capital)) & ~words.upper
        own = words.count_by_word(words.capital & self.telling)
        self._needless = _needless(words, lower > 0, own > 0)
        self._plain_head = side_head & ~words.upper & ((lower > own) | self._little)
        self._plain_head &= not words.rules.capital_nouns

    def needless(self, first: int, last: int) -> Flags:
        """For each of these words, whether a heading puts it in lower case.

        Where every word has a capital, the last one shows whether they are a name or a title:
        "Long Range Navigation" keeps its capitals, and "Commerce and Trade" loses them all.
        """
        words, span = self._words, slice(first, last + 1)
        several = last > first and not words.rules.capital_nouns
        needless: Flags = self._needless[span]
        titled: Flags = words.capital[span] | self._little[span]
        if several and (self._plain_head[span] & titled).all():
            return titled
        if not (several and needless[0] and titled.all()):
            return needless
        if self.telling[last] or (words.proper[last] and not self._usually_lower[last]):
            return needless & False
        return needless | (self._usually_lower[span] & words.capital[span])


def _side_heads(words: Words) -> Flags:
    """Italics or bold that open a paragraph, after any number, and are a title to it."""
    marked = words.having(MARKED)
    opens = changes(marked, words.passage)
    lettered = np.cumsum(words.alphabetic & (words.length > 1) & ~words.among(words.rules.articles))
    starts, lengths = runs_of(opens)
    before = np.append(0, lettered)
    opening = runs_of(words.opens_passage)[0][run_numbers(words.opens_passage)[starts]]
    ends = starts + lengths - 1
    stop = words.among({".", ":", "—", "–"})
    closed = stop[ends] | shifted(stop, 1)[ends]
    heads: Flags = marked & ((before[starts] == before[opening]) & closed).repeat(lengths)
    return heads & ~words.having(Role.NOTE)


def _small_capitals(words: Words) -> Flags:
    """A caption in small capitals may come without any capital, even at its start."""
    passage = run_numbers(words.opens_passage)
    opens_lower = words.opens_passage & words.alphabetic & ~words.capital & ~words.having(VERBATIM)
    opens_lower &= words.count_by_word(words.capital & words.telling_case) > 0
    small: Flags = opens_lower[words.opens_passage] & (np.bincount(passage, words.capital) == 0)
    return small[passage]


def _needless(words: Words, seen_lower: Flags, seen_capital: Flags) -> Flags:
    """Where the book never shows a word's own case, the dictionary may know it."""
    ordinary = words.capital & ~words.proper & ~words.telling_case
    at = np.flatnonzero(words.capital & ~seen_lower & ~seen_capital)
    noun_class, _, _, is_name = shipped_lexicon(words.rules).dictionary.get(words.key[at]).T
    glossing = words.having(Role.EMPHASIS) & shifted(words.among({"("}), -1)
    is_genus = shifted(species(words), 1)[at] | (glossing[at] & (noun_class == 0))
    ordinary[at] &= (is_name == 0) & ~is_genus
    ordinary &= ~words.where(lambda form: form[1:] != form[1:].lower(), ordinary & ~words.upper)
    ordinary &= ~(words.upper & (words.length < 5)) | seen_lower
    little = words.among(words.rules.glue) & words.capital & (words.length > 1)
    ordinary |= words.having(Role.TITLE) & little
    if words.rules.capital_nouns:
        ordinary &= ~words.tagged(Tag.NOUN, Tag.PLURAL, *NAMES)
    return ordinary
