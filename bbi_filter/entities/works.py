"""The words that a book sets as the title of a work, where "Tom Jones" is a novel and no man."""

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, changes, run_numbers, shifted, spread
from bbi_filter.analysis.remembering import remembered
from bbi_filter.analysis.tags import Tag
from bbi_filter.analysis.words import Words
from bbi_filter.model.manuscript import Role

QUOTES = frozenset('"“”„‘’«»')
_LONGEST_TITLE = 14


@remembered  # names, phrases and features all ask
def in_work_title(words: Words) -> Flags:
    """Italics, and short quotations in title case."""
    quotes = np.flatnonzero(words.among(QUOTES))
    opening, closing = quotes[:-1], quotes[1:]
    prose = np.cumsum(_breaks_title_case(words))
    titled = (prose[opening] == prose[closing]) & (closing - opening <= _LONGEST_TITLE)
    titled &= (words.start[opening + 1] == words.end[opening]) & words.capital[opening + 1]
    titled &= (words.passage[opening] == words.passage[closing]) & ~words.opens_passage[opening]
    # One word is as often a nickname, or a name that is being explained.
    titled &= ~shifted(words.sign, 2)[opening]
    found = words.having(Role.EMPHASIS)
    found[spread(opening[titled] + 1, (closing - opening - 1)[titled])] = True
    return found


def within_longer_title(words: Words, first: Ints, last: Ints) -> Flags:
    """Whether each span is only a part of a title, as in "The Life of Tom Jones"."""
    inside = in_work_title(words) & ~words.having(Role.TITLE | Role.CAPTION)
    stretch = run_numbers(changes(inside, words.passage))
    length = np.bincount(stretch, words.is_word & ~words.tagged(Tag.POSSESSIVE))[stretch[last]]
    prose = np.bincount(stretch, _breaks_title_case(words))[stretch[last]]
    return np.asarray(inside[last] & (prose == 0) & (length > last - first + 1))


def _breaks_title_case(words: Words) -> Flags:
    little = words.among(words.rules.glue) | words.tagged(Tag.PREPOSITION, Tag.POSSESSIVE)
    return (words.alphabetic & ~words.capital & ~little) | words.among({"!", "?"})
