"""A book as bbi reads it: sections, and passages of prose that keep their roles."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntFlag, auto
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from bbi_filter.model.index import Mark, Piece, Place
from bbi_filter.model.pages import PageMap
from bbi_filter.model.syntax import Syntax

if TYPE_CHECKING:
    from bbi_filter.model.names import Name

OPAQUE = "\ufffc"
"""Stands in a passage's text for what is not prose: a citation, a reference, an image."""

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
# How many passages are searched for a word that can take a mark.
_REACH = 300
_FARTHEST = 600
"""How many characters from its word a mark may stand where no nearer word can take it."""
_WORD_LENGTH = 4
_LONGEST_TITLE = 120
_end = attrgetter("end")


class Role(IntFlag):
    PLAIN = 0
    # Mostly of runs:
    EMPHASIS = auto()
    STRONG = auto()
    DEFINED = auto()  # markup says that this is the term being defined
    CODE = auto()  # inline code; the text is the code
    MATH = auto()  # inline maths; the text is its TeX
    LINK = auto()
    # Mostly of passages:
    TITLE = auto()  # a section's title, or a theorem's or box's
    CAPTION = auto()
    NOTE = auto()
    QUOTATION = auto()
    LIST = auto()
    TABLE = auto()
    DEFINITION = auto()  # inside a definition block
    THEOREM = auto()  # inside a theorem, lemma or the like
    EXERCISE = auto()  # inside an exercise, example, proof or solution
    EXCLUDED = auto()  # markup says not to index it: `.no-index`, a bibliography, an old index


VERBATIM = Role.CODE | Role.MATH


class Run(Struct, frozen=True):
    """A stretch of a passage's text with one role, from one spot in the source.

    A format that needs to find the spot again subclasses it.
    """

    start: int
    end: int
    role: Role
    markable: bool
    """Whether a mark may stand after any word of it; in code and maths, at its end only."""


def looks_like_title(text: str, runs: Sequence[Run]) -> bool:
    """Whether a paragraph is a title made by hand: a short line in bold or in capitals."""
    if len(text) > _LONGEST_TITLE or not runs or text[-1] in ".,:;?!":
        return False
    bold = all(run.role & Role.STRONG or text[run.start : run.end].isspace() for run in runs)
    return bold or (text.isupper() and not any(run.role & VERBATIM for run in runs))


@dataclass(slots=True)
class Passage:
    """A paragraph, title, list item, table cell or note. A note follows its paragraph."""

    text: str
    """As it prints, on one line: accents composed, no markup, no index marks."""
    runs: Sequence[Run]
    """In order and without overlap. Text that no run covers is plain and takes no mark."""
    section: int
    role: Role = Role.PLAIN
    file: str = ""
    line: int = 0
    unread_words: int = 0
    """Words of listings and display maths between the start of this passage and the next."""
    before_display: bool = False
    """Whether a listing, table or figure ends after the text, where a range could end too."""

    def run_at(self, offset: int) -> int:
        """The position of the first run that ends at or after `offset`."""
        return bisect_left(self.runs, offset, key=_end)

    def word_ends(self) -> Iterator[int]:
        """The last place for a mark in each run, from the passage's end backwards."""
        for run in reversed(self.runs):
            words = list(re.finditer(r"\w+", self.text[run.start : run.end]))
            if run.markable and words:
                yield run.end if run.role & VERBATIM else run.start + words[-1].end()

    def runs_between(self, start: int, end: int) -> Sequence[Run]:
        """The runs that hold any of the text from `start` to `end`."""
        first = bisect_right(self.runs, start, key=_end)
        return self.runs[first : bisect_left(self.runs, end, key=lambda run: run.start)]


@dataclass(slots=True)
class Section:
    title: str
    level: int
    """1 for the highest level that the book uses, parts aside; 0 for parts and the root."""
    parent: int | None = None
    identifier: str = ""
    number: str = ""
    """As the book would print it, such as `3.2`; empty if unnumbered."""
    label: tuple[Piece, ...] = ()
    """The title without the book's own macros, if its maths may have any."""


class Citation(NamedTuple):
    key: str
    place: Place


Works = Callable[[Sequence[Path]], Mapping[str, Sequence["Name"]]]
"""Reads the authors of each work, by its key without case: from these files, or the book's own."""


def _no_works(files: Sequence[Path]) -> Mapping[str, Sequence[Name]]:
    return {}


@dataclass(slots=True)
class Manuscript:
    sections: list[Section]
    """In reading order. The first is the root: it holds what precedes the first title."""
    passages: Sequence[Passage]
    marks: list[Mark] = field(default_factory=list)
    """The author's own index marks, in reading order."""
    title: str = ""
    authors: list[str] = field(default_factory=list)
    language: str = ""
    """The BCP 47 tag that the document declares, if any."""
    blank_marks: list[Mark] = field(default_factory=list, kw_only=True)
    """The author's marks that name nothing."""
    syntaxes: dict[str, Syntax] = field(default_factory=dict, kw_only=True)
    """makeindex's special characters in a LaTeX book, by the book's name for each index."""
    xindy_indexes: frozenset[str] = field(default=frozenset(), kw_only=True)
    """The keys of `syntaxes` whose index xindy sorts."""
    files: list[Path] = field(default_factory=list, kw_only=True)
    """All that were read for it, with prose or without."""
    citations: list[Citation] = field(default_factory=list, kw_only=True)
    bibliography: Works = field(default=_no_works, kw_only=True, compare=False)
    pages: PageMap | None = field(default=None, kw_only=True)
    """Known from proofs or an EPUB's page-list. Such a manuscript is indexed, never marked."""

    def lacks_page(self, place: Place) -> bool:
        """Whether the book's pages are known, and this place is on none of them."""
        return bool(self.pages and not self.pages.page_of(place))

    def together(self, place: Place, later: Place) -> bool:
        """Whether only a few lines, and no page break that the source shows, part two places."""
        between = (
            self.passages[number]
            for number in range(place.passage, later.passage)
            if self._one_galley(place, Place(number, 0))
        )
        length = sum(len(p.text) + _WORD_LENGTH * p.unread_words for p in between)
        return self._one_galley(place, later) and length + later.offset - place.offset <= _FARTHEST

    def _one_galley(self, one: Place, other: Place) -> bool:
        """Whether their text flows together. A format may know of floats and page breaks."""
        return True

    def ancestry(self, section: int) -> list[int]:
        """A section and those that hold it, innermost first, without the root."""
        chain = []
        while (parent := self.sections[section].parent) is not None:
            chain.append(section)
            section = parent
        return chain

    def chapters(self) -> list[int]:
        """For each section, the chapter that holds it, or itself if none does."""
        chapters: list[int] = []
        for number, section in enumerate(self.sections):
            held = section.parent is not None and self.sections[section.parent].level > 0
            chapters.append(chapters[section.parent or 0] if held else number)
        return chapters

    def after_display(self, place: Place) -> bool:
        """A place beyond a passage's text is the end of the listing, table or figure after it."""
        return place.offset > len(self.passages[place.passage].text)

    def last_word(self, passage: int) -> Place | None:
        """The last place in running text that can take a mark, up to this passage's end."""
        numbers = (n for n in range(passage, -1, -1) if Role.NOTE not in self.passages[n].role)
        return next((Place(n, end) for n in numbers for end in self.passages[n].word_ends()), None)

    def markable_place(self, place: Place) -> Place | None:
        """A mark for a word must stay on that word's page; one for a title goes to its text."""
        found, role = self.next_markable(place), self.passages[place.passage].role
        if not found or found <= place or not place.offset or Role.TITLE in role:
            return found
        if self.pages:
            return found if self.pages.page_of(found) == self.pages.page_of(place) else place
        return found if self.together(place, found) else None

    def next_markable(self, place: Place) -> Place | None:
        """`place`, or else the first word's end after it in its section that can take a mark."""
        if self.after_display(place):
            return self.last_word(place.passage)
        if self.lacks_page(place):
            return None
        if self.pages and Role.CAPTION in self.passages[place.passage].role:
            return place  # the text after a figure may be on another page
        section = self.passages[place.passage].section
        for number in range(place.passage, min(place.passage + _REACH, len(self.passages))):
            passage = self.passages[number]
            if passage.section != section and section not in self.ancestry(passage.section):
                break
            offset = place.offset if number == place.passage else 0
            for at in range(passage.run_at(offset), len(passage.runs)):
                if not (run := passage.runs[at]).markable:
                    continue
                if run.role & VERBATIM:
                    return Place(number, run.end)
                if run.start < offset:
                    return Place(number, offset)
                if word := _WORD.search(passage.text, run.start, run.end):
                    return Place(number, word.end())
        return None
