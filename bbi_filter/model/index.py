"""The index: headings, the places that they point to, and the marks that spell them out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

SUBJECTS = ""
"""The name of the main index, as opposed to a named one such as `names`."""

DEEPEST = 20
"""How many levels an entry may have. Any more are joined to the last."""

_text = attrgetter("text")
_GLOSS = re.compile(r" \([^()]+\)$")


class Place(NamedTuple):
    """A point in a manuscript: a passage's number and a character offset in its text."""

    passage: int
    offset: int


class Style(StrEnum):
    PLAIN = "plain"
    ITALIC = "italic"
    CODE = "code"
    MATH = "math"  # the piece's text is TeX, without dollar signs


class Piece(NamedTuple):
    text: str
    style: Style = Style.PLAIN


@dataclass(frozen=True, slots=True)
class Heading:
    """The words of one level of an entry. Headings that print alike are equal."""

    pieces: tuple[Piece, ...]
    sort: str = field(default="", compare=False)
    """What it files under, where that is not its text."""
    written: str = field(default="", compare=False)
    """The author's own makeindex spelling, `sort@text`, which a new mark must repeat exactly."""

    @classmethod
    def of(cls, text: str, style: Style = Style.PLAIN) -> Heading:
        return cls((Piece(text, style),))

    @property
    def text(self) -> str:
        return "".join(map(_text, self.pieces))

    @property
    def unqualified(self) -> Heading:
        """Without a closing gloss in brackets. A cross-reference may name a heading so."""
        if not self.pieces or self.pieces[-1].style is not Style.PLAIN:
            return self
        rest = _GLOSS.sub("", self.pieces[-1].text)
        return Heading((*self.pieces[:-1], *[Piece(rest)] * bool(rest)))


Levels = tuple[Heading, ...]
"""A main heading, then its subheadings."""


def joined(levels: Levels) -> tuple[Piece, ...]:
    """A full heading on one line."""
    return tuple(piece for level in levels for piece in (Piece(", "), *level.pieces))[1:]


def levels_of(texts: Iterable[str]) -> Levels:
    """Plain headings with single spaces. Blank texts make no level."""
    return tuple(Heading.of(" ".join(text.split())) for text in texts if text.strip())


def by_style(pieces: Iterable[Piece]) -> list[Piece]:
    """Neighbours of one style, joined."""
    groups = groupby(pieces, key=lambda piece: piece.style)
    return [Piece("".join(piece.text for piece in group), style) for style, group in groups]


def at_most(depth: int, levels: Levels) -> Levels:
    """A full heading for a format with only so many levels: the last takes in the rest."""
    if len(levels) <= depth:
        return levels
    return (*levels[: depth - 1], Heading(joined(levels[depth - 1 :])))


class Kind(StrEnum):
    POINT = "point"
    OPEN = "open"
    CLOSE = "close"
    SEE = "see"
    SEE_ALSO = "see-also"


@dataclass(frozen=True, slots=True)
class Mark:
    """What one `\\index{}` says, whatever syntax it is written in."""

    levels: Levels
    place: Place
    kind: Kind = Kind.POINT
    principal: bool = False
    target: Levels = ()
    """Where a cross-reference leads."""
    index: str = SUBJECTS
    length: int = 0
    """How many characters before `place` spell the term; 0 if none do."""
    page_format: str = field(default="", compare=False)
    """The TeX macro that prints the page, without its backslash, such as `textit` or `nn{3}`."""
    written: str = field(default="", compare=False)
    """All of the author's entry, with makeindex's usual special characters."""
    in_argument: bool = field(default=False, compare=False)
    """Whether TeX reads it as part of a macro's argument, and so expands it."""

    def __post_init__(self) -> None:
        if len(self.levels) > DEEPEST:
            object.__setattr__(self, "levels", at_most(DEEPEST, self.levels))


@dataclass(frozen=True, slots=True, order=True)
class Locator:
    place: Place
    length: int = 0
    """How many characters before `place` spell the term; 0 if none do."""
    until: Place | None = field(default=None, compare=False)
    """The end of a range."""
    principal: bool = False
    by_author: bool = False
    page_format: str = field(default="", compare=False)
    """As for a `Mark`."""


@dataclass(frozen=True, slots=True)
class Reference:
    """A cross-reference. Its mark needs a place too, though no page is printed for it."""

    target: Levels
    place: Place
    by_author: bool = False


@dataclass(slots=True, eq=False)
class Entry:
    """Each is a thing of its own, so that tables can be keyed by entry."""

    heading: Heading
    locators: list[Locator] = field(default_factory=list)
    subentries: list[Entry] = field(default_factory=list)
    see: list[Reference] = field(default_factory=list)
    see_also: list[Reference] = field(default_factory=list)
    letter: str = ""
    """The letter group of a main entry; empty for symbols and numbers."""
    terms: tuple[int, ...] = ()
    """The terms of the ranking that a main entry stands for."""

    def walk(self, above: Levels = ()) -> Iterator[tuple[Levels, Entry]]:
        """This entry and all below it, each with its full heading."""
        levels = (*above, self.heading)
        yield levels, self
        for subentry in self.subentries:
            yield from subentry.walk(levels)


@dataclass(slots=True)
class Index:
    """Sorted entries by the name of their index: the author's own and bbi's together."""

    entries: dict[str, list[Entry]]
    language: str = "en"

    @property
    def subjects(self) -> list[Entry]:
        return self.entries.get(SUBJECTS, [])

    def walk(self) -> Iterator[tuple[str, Levels, Entry]]:
        """Every entry at every level, with its index's name and its full heading."""
        for name, entries in self.entries.items():
            for main in entries:
                for levels, entry in main.walk():
                    yield name, levels, entry

    def new_marks(self) -> list[Mark]:
        """The marks that the manuscript lacks, in reading order."""
        marks = [mark for row in self.walk() for mark in _new_marks(*row)]
        return sorted(marks, key=lambda mark: mark.place)


def _new_marks(name: str, levels: Levels, entry: Entry) -> Iterator[Mark]:
    for locator in entry.locators:
        if locator.by_author:
            continue
        kind = Kind.OPEN if locator.until else Kind.POINT
        yield Mark(levels, locator.place, kind, locator.principal, (), name, locator.length)
        if locator.until:
            yield Mark(levels, locator.until, Kind.CLOSE, locator.principal, (), name)
    for kind, references in ((Kind.SEE, entry.see), (Kind.SEE_ALSO, entry.see_also)):
        for reference in references:
            if not reference.by_author:
                yield Mark(levels, reference.place, kind, target=reference.target, index=name)
