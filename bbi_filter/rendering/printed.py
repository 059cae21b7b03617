"""The index as templates see it: titles, letter groups, links and punctuation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from bbi_filter.config.indexes import NAMES
from bbi_filter.config.settings import Settings
from bbi_filter.model.index import SUBJECTS, Entry, Index, Levels, Piece, Reference, Style, joined
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.rendering.locators import Link, Locate, PrintedLocator, SectionLocators, Text
from bbi_filter.rendering.pages import Pages, page_locators
from bbi_filter.rendering.words import PILCROW, IndexWords, words_for


class Part(NamedTuple):
    """Some text of a line, or else all the locators of one entry."""

    text: Text = ()
    anchor: str = ""
    """What links to this heading call it."""
    target: str = ""
    """The anchor of the heading that this cross-reference names."""
    locators: Sequence[PrintedLocator] = ()


class PrintedLine(NamedTuple):
    depth: int
    parts: list[Part]
    leads: bool
    """Whether subentries follow, so that a column should not end with this line."""
    listed: Sequence[PrintedLocator] = ()
    """Its locators, if they are best given a line each, with their context."""


class CrossReference(NamedTuple):
    word: str
    """`see` or `see also`, translated."""
    also: bool
    targets: list[Part]


class PrintedEntry(Struct, frozen=True):
    heading: Text
    anchor: str
    """Empty unless a cross-reference leads here."""
    locators: list[PrintedLocator]
    references: list[CrossReference]
    subentries: list[PrintedEntry]
    run_in: bool
    """Whether the subentries follow on the same line."""
    listed: bool = False
    """Whether the locators are best given a line each, with their context."""

    def lines(self, depth: int = 0) -> Iterator[PrintedLine]:
        parts = self._start()
        for position, subentry in enumerate(self.subentries if self.run_in else ()):
            parts += [_plain("; " if position or self.locators else ": "), *subentry._start()]
            for reference in subentry.references:
                parts += [*_reference(" (", reference.word, reference.targets), _plain(")")]
        for reference in self.references:
            stop = " " if parts[-1].text and parts[-1].text[-1].text.endswith(".") else ". "
            parts += _reference(stop, reference.word.capitalize(), reference.targets)
        below = [] if self.run_in else self.subentries
        yield PrintedLine(depth, parts, bool(below), self.locators if self.listed else ())
        for subentry in below:
            yield from subentry.lines(depth + 1)

    def _start(self) -> list[Part]:
        heading = Part(self.heading, self.anchor)
        return [heading, Part(locators=self.locators)] if self.locators else [heading]


class LetterGroup(NamedTuple):
    letter: str
    """Or the word for symbols."""
    anchor: str
    entries: list[PrintedEntry]

    @property
    def lines(self) -> list[PrintedLine]:
        return [line for entry in self.entries for line in entry.lines()]


@dataclass(frozen=True, slots=True)
class PrintedIndex:
    name: str
    title: str
    language: str
    words: IndexWords
    groups: list[LetterGroup]


def lay_out(index: Index, settings: Settings, locate: Locate) -> list[PrintedIndex]:
    """Each index that has entries, the main one first."""
    words = words_for(index.language)
    layout = _Layout(index, words, settings.layout == "run-in", locate)
    names = sorted((name for name in index.entries if index.entries[name]), key=bool)
    return [
        PrintedIndex(name, title_of(name, words, settings), index.language, words, groups)
        for number, name in enumerate(names, 1)
        if (groups := layout.groups(name, number))
    ]


def printed_indexes(
    index: Index,
    manuscript: Manuscript,
    settings: Settings,
    link: Link | None = None,
    pages: Pages | None = None,
    sign: str = PILCROW,
) -> list[PrintedIndex]:
    """Locators are `pages` if given, else names of sections, linked if `link` gives their URLs."""
    if pages:
        return lay_out(index, settings, page_locators(pages, manuscript, settings))
    words, run_in = words_for(index.language), settings.layout == "run-in"
    return lay_out(index, settings, SectionLocators(manuscript, words, run_in, link, sign))


def title_of(name: str, words: IndexWords, settings: Settings) -> str:
    spec = settings.index_specs.get(name)
    if spec and spec.title:
        return spec.title
    if name == SUBJECTS:
        return words.title
    if spec and name != NAMES and words == words_for("en"):
        return f"{words.title} of {name.replace('-', ' ').title()}"
    return words.names if name in (NAMES, "people") else f"{words.title}: {name}"


class _Layout:
    def __init__(self, index: Index, words: IndexWords, run_in: bool, locate: Locate) -> None:
        # Imported late, since Quarto's chapters only read a layout and should not wait for NumPy.
        from bbi_filter.analysis.keys import heading_key
        from bbi_filter.analysis.languages import rules_for

        self._index, self._words, self._run_in, self._locate = index, words, run_in, locate
        rows = list(index.walk())
        self._key = partial(heading_key, rules=rules_for(index.language))
        self._named: dict[str, list[tuple[str, str, Entry]]] = defaultdict(list)
        for name, levels, entry in rows:
            for text in {_as_target(levels), _as_target((*levels[:-1], entry.heading.unqualified))}:
                self._named[self._key(text)].append((name, _as_target(levels), entry))
        targets = {
            self._find(name, to) for name, _, entry in rows for to in entry.see + entry.see_also
        }
        self._anchors: dict[Entry | None, str] = {
            entry: f"bbi-entry-{number}"
            for number, (_, _, entry) in enumerate(rows, 1)
            if entry in targets
        }

    def groups(self, name: str, number: int) -> list[LetterGroup]:
        groups: list[LetterGroup] = []
        for letter, entries in groupby(self._index.entries[name], key=lambda entry: entry.letter):
            if printed := self._entries(name, (), list(entries)):
                anchor = f"bbi-group-{number}-{len(groups) + 1}"
                groups.append(LetterGroup(letter or self._words.symbols, anchor, printed))
        return groups

    def _entries(self, name: str, above: Levels, entries: list[Entry]) -> list[PrintedEntry]:
        printed = (self._entry(name, (*above, entry.heading), entry) for entry in entries)
        return [each for each in printed if each.locators or each.references or each.subentries]

    def _entry(self, name: str, levels: Levels, entry: Entry) -> PrintedEntry:
        kinds = ((self._words.see, False, entry.see), (self._words.see_also, True, entry.see_also))
        references = [
            CrossReference(word, also, list(dict.fromkeys(self._target(name, to) for to in found)))
            for word, also, found in kinds
            if found
        ]
        subentries = self._entries(name, levels, entry.subentries)
        locators = self._locate(name, levels, entry)
        return PrintedEntry(
            entry.heading.pieces,
            self._anchors.get(entry, ""),
            locators,
            references,
            subentries,
            # Only the lowest level runs in, since a reader could not tell two such levels apart.
            self._run_in and bool(subentries) and not any(each.subentries for each in subentries),
            not self._run_in and len(locators) > 1 and any(each.context for each in locators),
        )

    def _find(self, name: str, reference: Reference) -> Entry | None:
        """Of the entries with the target's key, one in the same index, and then one spelt alike."""
        text = _as_target(reference.target)
        found = self._named.get(self._key(text))
        return max(found, key=lambda one: (one[0] == name, one[1] == text))[2] if found else None

    def _target(self, name: str, reference: Reference) -> Part:
        anchor = self._anchors.get(self._find(name, reference), "")
        return Part(joined(reference.target), target=anchor)


def _as_target(levels: Levels) -> str:
    """Authors write a subheading as a target after a comma or after a colon."""
    return ", ".join(heading.text for heading in levels).replace(": ", ", ")


def _plain(text: str) -> Part:
    return Part((Piece(text),))


def _reference(before: str, word: str, targets: list[Part]) -> list[Part]:
    parts = [part for target in targets for part in (_plain("; "), target)]
    return [Part((Piece(before), Piece(word, Style.ITALIC), Piece(" "))), *parts[1:]]
