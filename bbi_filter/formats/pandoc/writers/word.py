"""Word: `XE` fields, and an `INDEX` field that names sections until Word fills in the pages."""

import re
from collections.abc import Iterator

from bbi_filter.formats.pandoc.nodes import Node, raw_block
from bbi_filter.formats.pandoc.writers.inserting import replace_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import (
    SUBJECTS,
    Heading,
    Kind,
    Mark,
    Piece,
    Place,
    Style,
    by_style,
    joined,
)
from bbi_filter.model.manuscript import Role
from bbi_filter.rendering.locators import anchor_of
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.rendering.spelling import as_text, as_word_runs

_FIRST_BOOKMARK = 10_000_000  # pandoc numbers its own bookmarks from the bottom.
# Word tells indexes apart by one letter, and `i` is that of the main index.
_ENTRY_TYPES = "nabcdefghjklmopqrstuvwxyz"


def add_marks(job: Job) -> None:
    replace_marks(job, "openxml", [*_bookmarks(job), *_fields(job)])


def add_indexes(job: Job) -> None:
    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        run_in = " \\r" * (job.settings.layout == "run-in")
        field = f'INDEX \\h "A" \\e ", "{run_in}{_entry_type(job, index.name)}'
        xml = job.fill("index.docx.xml.j2", index=index, field=field)
        return [*slot.opening(index), raw_block("openxml", xml)]

    place_indexes(job, job.by_section(_bookmark_name), write)


def _bookmark_name(place: Place) -> str:
    """The underscore hides it from Word's list of bookmarks."""
    return "_" + anchor_of(place).replace("-", "_")


def _bookmarks(job: Job) -> Iterator[tuple[Place, str]]:
    for number, place in enumerate(job.starts(), 2 * _FIRST_BOOKMARK):
        yield place, _bookmark_start(number, _bookmark_name(place)) + _bookmark_end(number)


def _bookmark_start(number: int, name: str) -> str:
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>'


def _bookmark_end(number: int) -> str:
    return f'<w:bookmarkEnd w:id="{number}"/>'


def _fields(job: Job) -> Iterator[tuple[Place, str]]:
    marks = list(job.all_marks())
    for number, (mark, name) in enumerate(marks):
        if mark.kind is Kind.CLOSE:
            continue
        end = marks[number + 1][0].place if mark.kind is Kind.OPEN else mark.place
        # Notes lie in another part of the file, which a bookmark cannot reach.
        in_note = any(
            Role.NOTE in job.manuscript.passages[at.passage].role for at in (mark.place, end)
        )
        if name and not in_note:
            yield mark.place, _bookmark_start(_FIRST_BOOKMARK + number, name)
            yield end, _bookmark_end(_FIRST_BOOKMARK + number)
        yield mark.place, _field(job, mark, "" if in_note else name)


def _field(job: Job, mark: Mark, bookmark: str) -> str:
    """Word gives an entry the italics of its mark."""
    levels = [piece for level in mark.levels for piece in (Piece(":"), *_level(level))]
    pieces = [Piece(' XE "'), *levels[1:], Piece('"')]
    if mark.target:
        word = Piece(job.reference_word(mark).capitalize(), Style.ITALIC)
        target = _escaped(joined(mark.target), r'["\\]')
        pieces += [Piece(' \\t "'), word, Piece(" "), *target, Piece('"')]
    switches = " \\b" * mark.principal + f' \\r "{bookmark}"' * bool(bookmark)
    pieces.append(Piece(f"{switches}{_entry_type(job, mark.index)} "))
    begin, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "end"))
    return begin + as_word_runs(by_style(pieces), element="w:instrText") + end


def _level(heading: Heading) -> list[Piece]:
    """Word files a level under what follows its semicolon."""
    keyed = heading.sort.lower() not in ("", as_text(heading.pieces).lower())
    return [*_escaped(heading.pieces), *[Piece(";"), *_escaped((Piece(heading.sort),))] * keyed]


def _escaped(pieces: tuple[Piece, ...], special: str = r'["\\:;]') -> list[Piece]:
    return [
        Piece(
            re.sub(special, r"\\\g<0>", as_text([piece])),
            Style.ITALIC if piece.style is Style.ITALIC else Style.PLAIN,
        )
        for piece in pieces
    ]


def _entry_type(job: Job, name: str) -> str:
    if name == SUBJECTS:
        return ""
    named = sorted(filter(None, job.index.entries), key=lambda each: each != "names")
    return f' \\f "{_ENTRY_TYPES[named.index(name) % len(_ENTRY_TYPES)]}"'
