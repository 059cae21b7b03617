"""The index as data: versioned JSON, and CSV for a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from bbi_filter.config.settings import Settings
from bbi_filter.model.index import Entry, Index, Levels, Place, Reference, Style
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.rendering.locators import in_note
from bbi_filter.rendering.pages import Pages
from bbi_filter.rendering.printed import PrintedEntry, PrintedIndex, title_of
from bbi_filter.rendering.spelling import as_text
from bbi_filter.rendering.words import words_for

VERSION = 1


class StoredPiece(Struct):
    text: str
    style: Style


class StoredPlace(Struct, omit_defaults=True):
    section: str
    number: str = ""
    identifier: str = ""
    file: str = ""
    line: int = 0
    page: str = ""


class StoredLocator(StoredPlace, omit_defaults=True):
    until: StoredPlace | None = None
    principal: bool = False
    note: bool = False
    by_author: bool = False


class StoredEntry(Struct, omit_defaults=True):
    heading: str
    pieces: list[StoredPiece] = []
    """Empty if the heading is all plain."""
    letter: str = ""
    locators: list[StoredLocator] = []
    see: list[list[str]] = []
    see_also: list[list[str]] = []
    subentries: list[StoredEntry] = []


class StoredIndex(Struct):
    name: str
    title: str
    entries: list[StoredEntry]


class StoredBook(Struct):
    format: str
    version: int
    language: str
    indexes: list[StoredIndex]


def as_json(
    index: Index, manuscript: Manuscript, settings: Settings, pages: Pages | None = None
) -> str:
    def place(at: Place, page: str) -> StoredPlace:
        passage = manuscript.passages[at.passage]
        section = manuscript.sections[passage.section]
        file = Path(passage.file).as_posix() if passage.file else ""
        return StoredPlace(
            section.title, section.number, section.identifier, file, passage.line, page
        )

    def locators(name: str, levels: Levels, entry: Entry) -> Iterator[StoredLocator]:
        paged = pages.of_locators(name, levels, entry) if pages else {}
        for locator in entry.locators:
            found = paged.get(locator)
            first, last = (found.first, found.last) if found else ("", "")
            yield StoredLocator(
                **msgspec.structs.asdict(place(locator.place, first)),
                until=place(locator.until, last) if locator.until else None,
                principal=locator.principal,
                note=in_note(manuscript, locator),
                by_author=locator.by_author,
            )

    def stored(name: str, above: Levels, entry: Entry) -> StoredEntry:
        heading, levels = entry.heading, (*above, entry.heading)
        styled = any(piece.style is not Style.PLAIN for piece in heading.pieces)
        return StoredEntry(
            heading.text,
            [StoredPiece(*piece) for piece in heading.pieces if styled],
            entry.letter,
            list(locators(name, levels, entry)),
            _targets(entry.see),
            _targets(entry.see_also),
            [stored(name, levels, subentry) for subentry in entry.subentries],
        )

    words = words_for(index.language)
    indexes = [
        StoredIndex(name, title_of(name, words, settings), [stored(name, (), e) for e in entries])
        for name, entries in index.entries.items()
    ]
    book = StoredBook("bbi-index", VERSION, index.language, indexes)
    return msgspec.json.format(msgspec.json.encode(book), indent=1).decode() + "\n"


def _targets(references: list[Reference]) -> list[list[str]]:
    return [[heading.text for heading in reference.target] for reference in references]


def as_csv(indexes: list[PrintedIndex]) -> str:
    """One row for each entry at each level."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(
        ["heading", "subheading", "subsubheading", "locators", "main", "see", "see also", "index"]
    )
    for index in indexes:
        for entry in (entry for group in index.groups for entry in group.entries):
            writer.writerows([*map(_inert, [*row, index.name])] for row in _rows([], entry))
    return output.getvalue()


def _rows(above: list[str], entry: PrintedEntry) -> Iterator[list[str]]:
    levels = [*above, as_text(entry.heading)]
    heading, subheading, *deeper = [*levels, ""]
    targets = {each.also: [as_text(to.text) for to in each.targets] for each in entry.references}
    lists = (
        [as_text(locator.whole_label or locator.label) for locator in entry.locators],
        [
            as_text(locator.whole_label or locator.label)
            for locator in entry.locators
            if locator.principal
        ],
        targets.get(False, []),
        targets.get(True, []),
    )
    yield [heading, subheading, ", ".join(filter(None, deeper)), *map("; ".join, lists)]
    for subentry in entry.subentries:
        yield from _rows(levels, subentry)


def _inert(cell: str) -> str:
    """A spreadsheet would take these as the start of a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
