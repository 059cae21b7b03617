"""Put a term into the form of a heading: its case, its number and its type."""

import re

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, shifted
from bbi_filter.analysis.tags import NOUNS, Tag
from bbi_filter.composing.capitals import Capitals
from bbi_filter.composing.declension import Nominative, uninflected
from bbi_filter.entities.phrases import MARKED, species
from bbi_filter.entities.table import Entities
from bbi_filter.model.index import Heading, Piece, Style
from bbi_filter.model.manuscript import VERBATIM, Role

_SAMPLE = 40
_PLURAL_SHARE = 0.15
_PROSE_SHARE = 0.4
_LOWER_CASE_SHARE = 0.25
_ITALIC_SHARE = 0.7


class Speller:
    """Spells terms as the book does where its capitals mean something."""

    def __init__(self, entities: Entities, plurals: bool) -> None:
        self._entities = entities
        self._words = words = entities.words
        self._italic = words.having(Role.EMPHASIS)
        self._species, naming = species(words), words.among(words.rules.naming)
        self._announced = shifted(naming, -1) | shifted(naming, -2)
        self._capitals = Capitals(words)
        self._nominative = Nominative(words) if words.rules.code == "de" else None
        first, last = entities.first, entities.last
        self._preferences = _preferences(
            entities, self._capitals, plurals and words.rules.plural_headings
        )
        self._all_italic = self._italic[first] & self._italic[last]

    def heading(self, rows: Ints) -> Heading:
        """The heading for these mentions of one term."""
        entities, words = self._entities, self._words
        chosen = rows = rows[:: len(rows) // _SAMPLE + 1]
        for number, (preferred, share) in enumerate(self._preferences):
            if self._nominative and number == 1:
                letters = words.length[entities.last[chosen]]
                chosen = chosen[letters == letters.min()]
            if len(kept := chosen[preferred[chosen]]) > share * len(chosen):
                chosen = kept
        texts = entities.texts(chosen)
        row = chosen[texts.index(max(dict.fromkeys(texts), key=texts.count))]
        first, last = entities.first.item(row), entities.last.item(row)
        heading = self.span(first, last, Style.ITALIC if self._is_title(rows, row) else Style.PLAIN)
        return uninflected(heading) if self._nominative else heading

    def _is_title(self, rows: Ints, row: int) -> bool:
        """Italics also mark a term where it is defined, which must not keep them in the index."""
        words, first, last = self._words, self._entities.first[row], self._entities.last[row]
        if np.count_nonzero(self._all_italic[rows]) < _ITALIC_SHARE * len(rows):
            return False
        if self._species[last]:
            return bool(last == first + 1)
        named = words.proper[first] and words.capital[last] and not words.rules.capital_nouns
        return bool(named and not self._announced[self._entities.first[rows]].any())

    def span(self, first: int, last: int, style: Style = Style.PLAIN) -> Heading:
        """Any words of one passage as a heading."""
        words = self._words
        pieces = []
        lowered = self._capitals.needless(first, last) & (style is Style.PLAIN)
        for at in range(first, last + 1):
            if at > first and words.start[at] > words.end[at - 1]:
                pieces.append(Piece(" ", style))
            form = words.forms[words.form[at]]
            possessive = form in ("'S", "’S") and at > first and words.shouted[at - 1]
            if possessive or lowered[at - first]:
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
        passage = words.manuscript.passages[words.passage.item(at)]
        start, end = words.start.item(at), words.end.item(at)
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
        if len(uses) or len(form) < 5:
            return form
        return re.sub(r"(?<=['’])S$", "s", form.title())


def joined(pieces: list[Piece]) -> Heading:
    """A heading with neighbouring pieces of one style as one."""
    kept: list[Piece] = []
    for piece in pieces:
        if kept and kept[-1].style is piece.style:
            kept[-1] = Piece(kept[-1].text + piece.text, piece.style)
        elif piece.text:
            kept.append(piece)
    return Heading(tuple(kept))


def _preferences(
    entities: Entities, capitals: Capitals, plurals: bool
) -> list[tuple[Flags, float]]:
    """In turn: the mentions to take a spelling from, if they are over this share of those left."""
    words, first, last = entities.words, entities.first, entities.last
    code, plural = words.tagged(Tag.CODE)[first], words.tagged(Tag.PLURAL)[last]
    lower = ~words.capital[first] & ~words.capital[last] & ~code
    # A noun that mostly stands without a determiner is not counted, as "truth" or "medicine".
    governed = words.tagged(Tag.PREPOSITION, Tag.VERB, Tag.AUXILIARY, Tag.CONJUNCTION)
    bare = (shifted(governed, -1) | words.opens_sentence)[first] & ~plural
    bare &= ~shifted(words.tagged(*NOUNS, Tag.MATH, Tag.NUMBER, Tag.CODE), 1)[last]
    bare &= ~words.having(Role.TITLE | MARKED)[last]
    # "The Hudson and Mohawk rivers" are one each, and so are "the `map` and `zip` functions".
    label, joint = words.proper | words.tagged(Tag.CODE), words.among({words.rules.conjunction})
    listed = shifted(label, -1) | (shifted(words.among({","}), -1) & shifted(label, -2))
    shared = (label & shifted(joint & listed, -1))[first] & (last > first)
    counted = (entities.total(plural & ~shared) >= entities.total(bare).clip(1))[entities.term]
    counted &= plurals
    return [
        (~code, _PROSE_SHARE),
        (~capitals.small[first], 0.0),
        (capitals.telling[first] | lower | code, 0.0),
        *[(lower, _LOWER_CASE_SHARE)] * (not words.rules.capital_nouns),
        (~words.having(Role.TITLE)[first], 0.0),
        (plural == counted, _PLURAL_SHARE * plurals),
    ]
