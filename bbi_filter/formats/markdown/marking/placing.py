"""Give each mark a gap in the sources that pandoc shows to be harmless."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from math import inf
from typing import NamedTuple

from bbi_filter.formats.markdown.chapters import MarkdownBook
from bbi_filter.formats.markdown.marking.gaps import Gap, Gaps
from bbi_filter.formats.markdown.marking.proof import Proof
from bbi_filter.formats.sources.edits import Insertion, inserted, paired, warn_unplaced
from bbi_filter.model.index import Kind, Mark
from bbi_filter.model.pagination import PAGE

log = logging.getLogger(__name__)

MOST_MOVES = 5
"""After so many rounds a mark that still fails is left out, so that the rounds end."""

Spell = Callable[[Mark, Gap, int], Insertion]
"""What to insert for a mark at its gap. The source is free of other marks from the offset on."""


class Placed(NamedTuple):
    mark: Mark
    """With the place that it was meant for."""
    gap: Gap
    insertion: Insertion


def place_marks(
    book: MarkdownBook, marks: Sequence[Mark], spell: Spell, writable: Collection[str]
) -> dict[str, list[Placed]]:
    """By file and in order. Each file with exactly these marks has been read by pandoc."""
    gaps = Gaps(book, writable)
    wanted = list(marks)
    proved: dict[str, list[Placed]] = {}
    moves = 0
    while True:
        by_file = _assign(wanted, gaps, spell)
        fresh = {name: rows for name, rows in by_file.items() if rows != proved.get(name)}
        failed = _failures(book, fresh)
        log.debug("pandoc read %d marked files; %d marks must move", len(fresh), len(failed))
        if not failed:
            _report_lost(book, marks, by_file)
            return by_file
        spoiled = {row.gap.file for row in failed}
        proved |= {name: rows for name, rows in fresh.items() if name not in spoiled}
        if (moves := moves + 1) <= MOST_MOVES:
            gaps.reject([row.gap for row in failed])
        else:
            hopeless = {(row.mark.levels, row.mark.place) for row in failed}
            wanted = [mark for mark in wanted if (mark.levels, mark.place) not in hopeless]


def marked_text(text: str, rows: Sequence[Placed]) -> str:
    return inserted(text, (row.insertion for row in rows))[0]


def _assign(marks: Sequence[Mark], gaps: Gaps, spell: Spell) -> dict[str, list[Placed]]:
    # A locator that moved further, as out of a long table, would name another page.
    near = ((m, gaps.near(m.place, PAGE if m.kind is Kind.POINT else inf)) for m in marks)
    found = paired(((mark, gap) for mark, gap in near if gap), lambda gap: gap.place)
    by_file: dict[str, list[Placed]] = defaultdict(list)
    for mark, gap in sorted(found, key=lambda pair: pair[1].offset):
        rows = by_file[gap.file]
        rows.append(Placed(mark, gap, spell(mark, gap, rows[-1].gap.offset if rows else 0)))
    return dict(by_file)


def _failures(book: MarkdownBook, by_file: dict[str, list[Placed]]) -> list[Placed]:
    texts = {name: marked_text(book.files[name].text, rows) for name, rows in by_file.items()}
    failed = []
    for name, document in zip(texts, book.parse(texts), strict=True):
        rows = by_file[name]
        lists = [id(row.gap.run.holder.nodes) for row in rows]
        proof = Proof(book.files[name].document, document, Counter(lists))
        blamed = [row for row, key in zip(rows, lists, strict=True) if key not in proof.sound]
        failed += blamed if blamed or proof.same else rows
    return failed


def _report_lost(
    book: MarkdownBook, marks: Sequence[Mark], by_file: dict[str, list[Placed]]
) -> None:
    placed = {(row.mark.levels, row.mark.place) for rows in by_file.values() for row in rows}
    lost = [m for m in marks if m.kind is not Kind.CLOSE and (m.levels, m.place) not in placed]
    warn_unplaced(book.manuscript, lost, "no safe place nearby for a mark of")
