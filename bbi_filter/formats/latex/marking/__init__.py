"""Marks in LaTeX sources."""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError, SafetyError
from bbi_filter.formats.latex.marking.placing import place_marks
from bbi_filter.formats.latex.marking.preamble import preamble_lines
from bbi_filter.formats.latex.marking.proof import disturbed_passages
from bbi_filter.formats.latex.marking.set_up import set_up
from bbi_filter.formats.latex.marking.spelling import MarkFormatter
from bbi_filter.formats.latex.reading import LatexBook
from bbi_filter.formats.sources.edits import Edits, Insertion, warn_unplaced
from bbi_filter.formats.sources.source import Source
from bbi_filter.model.index import SUBJECTS, Index, Mark
from bbi_filter.rendering.printed import title_of
from bbi_filter.rendering.words import words_for

MOST_ROUNDS = 6

log = logging.getLogger(__name__)


def mark_latex(book: LatexBook, index: Index, settings: Settings) -> Edits:
    """The marks and set-up lines that the book lacks, shown to leave its text as it was."""
    if settings.syntax not in (None, "latex"):
        raise InputError(f"--syntax {settings.syntax} is for Markdown; LaTeX takes --syntax latex")
    marks = index.new_marks()
    formatter = MarkFormatter(book, marks)
    insertions = _proven(book, marks, formatter, settings)
    placed = [row.mark for rows in insertions.values() for row in rows if row.mark]
    found = {mark.levels for mark in placed}
    lost = {mark.levels: mark for mark in reversed(marks) if mark.levels not in found}
    warn_unplaced(book.manuscript, list(lost.values())[::-1], "no safe way to mark")
    # A named index that only the author fills is the author's to open and print.
    filled = [*placed, *(mark for mark in book.manuscript.marks if mark.index == SUBJECTS)]
    used = {mark.index: formatter.index_name(mark) for mark in filled}
    words = words_for(index.language) if settings.indexes else None
    titles = {
        used[name]: title_of(name, words, settings) if words and name else spec.title
        for name, spec in settings.index_specs.items()
        if name in used
    }
    names = list(dict.fromkeys([*titles, *sorted(used.values())]))
    kinds = {mark.kind for mark in placed}
    macros = preamble_lines(book, names, placed)
    edits = set_up(book.apparatus, names, kinds, titles, macros) if names else Edits()
    edits.objection = book.fault
    for source, rows in insertions.items():
        edits.insertions[source] = rows + edits.insertions.get(source, [])
    return edits


def _proven(
    book: LatexBook, marks: Sequence[Mark], formatter: MarkFormatter, settings: Settings
) -> dict[Source, list[Insertion]]:
    barred: set[int] = set()
    for _ in range(MOST_ROUNDS):
        insertions = defaultdict(list)
        placed = place_marks(book, marks, barred, formatter)
        for mark, slot in placed:
            spelled = replace(mark, page_format=formatter.page_format(mark, slot))
            insertions[slot.source].append(
                Insertion(slot.at, formatter.spell(mark, slot) or "", spelled)
            )
        hosts = sorted(slot.passage for _, slot in placed)
        if not (disturbed := disturbed_passages(book, insertions, hosts, settings)):
            return insertions
        log.debug("Marks would disturb %d passages, so they move on", len(disturbed))
        barred.update(_culprits(disturbed, hosts))
    raise SafetyError("marks would change the text of the book")


def _culprits(disturbed: set[int], marked: Sequence[int]) -> Iterator[int]:
    """The passages whose marks caused a change: the changed one, or else its marked neighbours."""
    for number in disturbed:
        at = bisect_left(marked, number)
        yield from [number] if number in marked[at : at + 1] else marked[max(0, at - 1) : at + 1]
