"""What a marker wants to add to a book's files."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bbi_filter.errors import InputError, located
from bbi_filter.formats.sources.source import Source
from bbi_filter.model.index import Kind, Levels, Mark
from bbi_filter.model.manuscript import Manuscript

GENERATED = "<!-- bbi wrote this page and will write it again: put your changes in bbi.toml. -->"
"""The first line of an index page, which is no part of the manuscript."""

Where = TypeVar("Where")

log = logging.getLogger(__name__)


class Insertion(NamedTuple):
    at: int
    """An offset in `Source.text`."""
    text: str
    """A mark, with no space at either end; or whole lines."""
    mark: Mark | None = None
    opens_at: int | None = None
    """Where a `[` goes, which `text` begins by closing."""


@dataclass
class Edits:
    insertions: dict[Source, list[Insertion]] = field(default_factory=dict)
    created: dict[Path, str] = field(default_factory=dict)
    """Files that bbi writes whole."""
    advice: list[str] = field(default_factory=list)
    """What the book's build still needs in order to print the index."""
    objection: InputError | None = None
    """A fault in the book that allows marked copies, but no change in place."""


def inserted(text: str, insertions: Iterable[Insertion]) -> tuple[str, dict[int, Insertion]]:
    """The text with the insertions, and where in it each of them starts."""
    pieces: list[tuple[int, str, Insertion | None]] = [(i.at, i.text, i) for i in insertions]
    pieces += [(i.opens_at, "[", None) for _, _, i in pieces if i and i.opens_at is not None]
    parts, starts, at, length = [], {}, 0, 0
    for offset, piece, insertion in sorted(pieces, key=lambda piece: piece[0]):
        parts += [text[at:offset], piece]
        length += offset - at
        if insertion:
            starts[length] = insertion
        at, length = offset, length + len(piece)
    return "".join([*parts, text[at:]]), starts


def warn_unplaced(manuscript: Manuscript, marks: Sequence[Mark], problem: str) -> None:
    if marks:
        passage = manuscript.passages[marks[0].place.passage]
        others = f", and {len(marks) - 1} more" if marks[1:] else ""
        message = f"{problem} “{marks[0].levels[0].text}”{others}"
        log.warning("%s", located(message, passage.file, passage.line))


def paired(
    rows: Iterable[tuple[Mark, Where]], position: Callable[[Where], Any]
) -> list[tuple[Mark, Where]]:
    """Marks and where they go. A range that has lost an end, or whose ends meet, is a point."""
    kept: list[tuple[Mark, Where]] = []
    opened: dict[tuple[str, Levels], int] = {}
    for mark, where in rows:
        key = mark.index, mark.levels
        if mark.kind is Kind.OPEN:
            opened[key] = len(kept)
            mark = replace(mark, kind=Kind.POINT)
        elif mark.kind is Kind.CLOSE:
            number = opened.pop(key, None)
            if number is None or position(kept[number][1]) >= position(where):
                continue
            kept[number] = replace(kept[number][0], kind=Kind.OPEN), kept[number][1]
        kept.append((mark, where))
    return kept
