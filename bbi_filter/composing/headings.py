"""Put a term into the form of a heading: its case, its number and its type."""

from collections import Counter
from itertools import groupby

import numpy as np

from bbi_filter.arrays import Flags, Ints, shifted
from bbi_filter.composing.declension import Nominative, uninflected
from bbi_filter.index import Heading, Piece, Style
from bbi_filter.manuscript import VERBATIM, Role
from bbi_filter.terms.candidates import Candidates
from bbi_filter.terms.tags import NAMES, Tag
from bbi_filter.terms.words import Words

_SAMPLE = 40
_PLURAL_SHARE = 0.15
_PROSE_SHARE = 0.4
_LOWER_CASE_SHARE = 0.25
_ITALIC_SHARE = 0.7


class Speller:
    """Spells terms as the book does where its capitals mean something."""

    def __init__(self, candidates: Candidates, plurals: bool) -> None:
        self._candidates = candidates
        self._words = words = candidates.words
        self._plurals = plurals and words.rules.plural_headings
        self._italic = words.having(Role.EMPHASIS)
        self._place_title = words.among(words.rules.place_titles) & words.capital
        self._place_title &= ~shifted(words.opens_sentence, 1)
        self._needless_capital = _needless_capitals(words)
        self._nominative = Nominative(words) if words.rules.code == "de" else None

    def heading(self, rows: Ints) -> Heading:
        """The heading for these mentions of one term."""
        rows = rows[:: len(rows) // _SAMPLE + 1]
        first, last = self._candidates.first[rows], self._candidates.last[rows]
        words = self._words
        chosen = np.ones(len(rows), dtype=bool)
        plural, lower = words.tag[last] == Tag.PLURAL, ~words.capital[first] & ~words.capital[last]
        code = words.tag[first] == Tag.CODE
        lower &= ~code
        preferences = [(~code, _PROSE_SHARE), (words.telling_case[first] | lower | code, 0.0)]
        if not words.rules.capital_nouns:
            preferences.append((lower, _LOWER_CASE_SHARE))
        preferences.append((plural, _PLURAL_SHARE) if self._plurals else (~plural, 0.0))
        if self._nominative:
            letters = words.end[last] - words.start[last]
            preferences.insert(1, (letters == letters.min(), 0.0))
        for preferred, share in preferences:
            if (chosen & preferred).sum() > share * chosen.sum():
                chosen &= preferred
        spans = list(zip(first[chosen].tolist(), last[chosen].tolist(), strict=True))
        texts = [words.text(*span) for span in spans]
        span = spans[texts.index(Counter(texts).most_common(1)[0][0])]
        titled = (self._italic[first] & self._italic[last]).mean() >= _ITALIC_SHARE
        titled &= words.proper[span[0]] and (len(rows) > 1 or words.capital[span[1]])
        heading = self.span(*span, Style.ITALIC if titled else Style.PLAIN)
        return uninflected(heading) if self._nominative else heading

    def place(self, rows: Ints) -> Heading | None:
        """ "Everest, Mount", whether the term is "Mount Everest" or the "Everest" in it."""
        first, last = self._candidates.first[rows], self._candidates.last[rows]
        words = self._words
        first = first + (self._place_title[first] & (last > first))
        titled = np.flatnonzero(self._place_title[first - 1] & words.proper[first] & (first > 0))
        if 3 * len(titled) < len(rows) or last[titled[0]] > first[titled[0]] + 1:
            return None
        start, end = int(first[titled[0]]), int(last[titled[0]])
        title = words.text(start - 1, start - 1).title()
        return joined([*self.span(start, end).pieces, Piece(f", {title}")])

    def span(self, first: int, last: int, style: Style = Style.PLAIN) -> Heading:
        """Any words of one passage as a heading."""
        words = self._words
        pieces = []
        # "Long" keeps its capital in "Long Range Navigation", even at the start of a sentence.
        one_name = (
            words.proper[last] & words.telling_case[last] & words.capital[first : last + 1].all()
        )
        one_name &= last > first + 1 and not words.rules.capital_nouns
        for at in range(first, last + 1):
            if at > first and words.start[at] > words.end[at - 1]:
                pieces.append(Piece(" ", style))
            form = words.forms[words.form[at]]
            if self._needless_capital[at] and style is Style.PLAIN and not one_name:
                pieces.append(Piece(form.lower(), style))
            elif words.shouted[at] and words.proper[at]:
                pieces.append(Piece(self._usual_form(at), style))
            else:
                pieces += self._verbatim(at, style)
            if self._nominative and style is Style.PLAIN and pieces[-1].text:
                pieces[-1] = Piece(self._nominative.form(pieces[-1].text, at, first))
        return joined(pieces)

    def _verbatim(self, at: int, style: Style) -> list[Piece]:
        """A word in pieces by its runs, for the likes of "$n$-gram"."""
        words = self._words
        passage = words.manuscript.passages[words.passage[at]]
        start, end = int(words.start[at]), int(words.end[at])
        pieces = []
        for run in passage.runs_between(start, end):
            if run.role & VERBATIM:
                own = Style.CODE if run.role & Role.CODE else Style.MATH
                pieces += [Piece(passage.text[start : run.start], style)]
                pieces += [Piece(passage.text[run.start : run.end], own)]
                start = run.end
        return [*pieces, Piece(passage.text[start:end], style)]

    def _usual_form(self, at: int) -> str:
        words = self._words
        uses = words.form[(words.lower == words.lower[at]) & words.telling_case]
        form = words.forms[np.bincount(uses).argmax() if len(uses) else words.form[at]]
        return form if len(uses) or len(form) < 5 else form.title()


def joined(pieces: list[Piece]) -> Heading:
    """A heading with neighbouring pieces of one style as one."""
    groups = groupby((piece for piece in pieces if piece.text), lambda piece: piece.style)
    return Heading(tuple(Piece("".join(p.text for p in group), style) for style, group in groups))


def _needless_capitals(words: Words) -> Flags:
    """Capitals that a word owes only to a title or to the start of a sentence."""
    ordinary = words.capital & ~words.proper & ~words.telling_case
    ordinary &= ~words.where(lambda form: form[1:] != form[1:].lower() and not form.isupper())
    ordinary &= ~words.where(lambda form: form.isupper() and len(form) < 5) | (
        words.count_by_word(~words.capital) > 0
    )
    if words.rules.capital_nouns:
        ordinary &= ~words.tagged(Tag.NOUN, Tag.PLURAL, *NAMES)
    return ordinary
