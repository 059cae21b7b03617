"""Marks in LaTeX sources."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bbi_filter.errors import InputError, SafetyError, located
from bbi_filter.index import SUBJECTS, Index, Kind, Mark
from bbi_filter.makeindex import format_mark
from bbi_filter.reading.latex import LatexBook
from bbi_filter.reading.latex.book import Slot
from bbi_filter.reading.source import Source
from bbi_filter.settings import Settings
from bbi_filter.tex import in_ascii
from bbi_filter.writing.latex.placing import place_marks
from bbi_filter.writing.latex.proof import disturbed_passages
from bbi_filter.writing.latex.set_up import set_up
from bbi_filter.writing.sources.edits import Edits, Insertion

MOST_ROUNDS = 4

log = logging.getLogger(__name__)


def mark_latex(book: LatexBook, index: Index, settings: Settings) -> Edits:
    """The marks and set-up lines that the book lacks, shown to leave its text as it was."""
    if book.unclosed:
        raise book.unclosed
    if settings.syntax not in (None, "latex"):
        raise InputError(f"--syntax {settings.syntax} is for Markdown; LaTeX takes --syntax latex")
    marks = index.new_marks()
    barred: set[int] = set()
    for _ in range(MOST_ROUNDS):
        placed = place_marks(book, marks, barred)
        insertions = _insertions(book, placed)
        disturbed = disturbed_passages(book, insertions, settings)
        if not disturbed:
            break
        log.debug("Marks would disturb %d passages, and move on", len(disturbed))
        barred |= disturbed
    else:
        raise SafetyError("marks would change the text of the book")
    _report_lost(book, marks, placed)
    indexes = {_index_name(book, mark) for mark, _ in placed} | book.apparatus.marked
    edits = set_up(book, indexes, settings)
    for source, rows in insertions.items():
        edits.insertions[source] = rows + edits.insertions.get(source, [])
    return edits


def _index_name(book: LatexBook, mark: Mark) -> str:
    """bbi's name for an index in the book's own terms."""
    if mark.index == SUBJECTS:
        return book.subject_index
    own = book.apparatus.names_index() if mark.index == "names" else None
    return mark.index if own is None else own


def _insertions(
    book: LatexBook, placed: Sequence[tuple[Mark, Slot]]
) -> dict[Source, list[Insertion]]:
    apparatus = book.apparatus
    # One spelling for the whole book, or makeindex would list an entry twice.
    only_ascii = not apparatus.input_encoding.startswith("utf8") and bool(apparatus.input_encoding)
    insertions = defaultdict(list)
    for mark, slot in placed:
        name = _index_name(book, mark)
        text = format_mark(replace(mark, index=name), in_argument=slot.in_argument)
        if "multind" in apparatus.packages:
            text = text.replace(f"[{name}]", f"{{{name}}}", 1)
        elif "splitidx" in apparatus.packages and name:
            text = text.replace("\\index", "\\sindex", 1)
        if only_ascii and not any(level.written for level in mark.levels):
            text = in_ascii(text)
        insertions[slot.source].append(Insertion(slot.at, text, mark))
    return insertions


def _report_lost(
    book: LatexBook, marks: Sequence[Mark], placed: Sequence[tuple[Mark, Slot]]
) -> None:
    found = {mark.levels for mark, _ in placed}
    if lost := [mark for mark in marks if mark.levels not in found and mark.kind is not Kind.CLOSE]:
        passage = book.manuscript.passages[lost[0].place.passage]
        others = f", and {len(lost) - 1} more" if lost[1:] else ""
        message = f"no safe place for a mark of “{lost[0].levels[0].text}”{others}"
        log.warning("%s", located(message, passage.file, passage.line))
