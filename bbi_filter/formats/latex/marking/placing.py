"""Give each mark a spot in the source, and keep clear of what makeindex would print badly."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from math import inf

from bbi_filter.errors import InputError
from bbi_filter.formats.latex.marking.spelling import MarkFormatter
from bbi_filter.formats.latex.reading import LatexBook
from bbi_filter.formats.latex.reading.book import Slot
from bbi_filter.formats.sources.edits import paired
from bbi_filter.model.index import Heading, Kind, Levels, Mark, Piece, Place
from bbi_filter.model.manuscript import Manuscript, Role
from bbi_filter.model.pagination import FULLEST_PAGE, Pagination

_MOST_STEPS = 200
_MOVABLE = Role.NOTE | Role.TABLE | Role.CAPTION


def place_marks(
    book: LatexBook, marks: Sequence[Mark], barred: Collection[int], formatter: MarkFormatter
) -> list[tuple[Mark, Slot]]:
    """`barred` are passages that take no mark, though the reader thought that they could."""
    if book.apparatus.own_index:
        message = "the book has its own \\index, which LaTeX needs for index marks; rename yours"
        raise InputError(message, *book.apparatus.own_index)
    last = _last_place(book, barred)
    rows: dict[object, tuple[Mark, tuple[Place, Slot]]] = {}
    for mark in _joined_references(without_clashes(book.manuscript, marks)):
        # makeindex puts a cross-reference among the pages by the page of its own mark.
        wanted = last if mark.kind is Kind.SEE_ALSO and last else mark.place
        # Notes and floats reach the page out of order, so a range must not start or end in one.
        shunned = _MOVABLE if mark.kind in (Kind.OPEN, Kind.CLOSE) else Role.PLAIN
        if mark.kind is Kind.POINT:
            found = _on_its_page(book, wanted, barred)
        elif book.manuscript.after_display(wanted):
            found = _after_display(book, wanted, barred)
        else:
            found = _near(book, wanted, barred, shunned)
        if found and formatter.spell(mark, found[1]):
            # Points that have moved to the same spot become one.
            point = (mark.index, mark.levels, found[1]) if mark.kind is Kind.POINT else len(rows)
            rows.setdefault(point, (mark, found))
    return _pages_first(book.manuscript, paired(rows.values(), lambda found: found[0]))


def _pages_first(
    manuscript: Manuscript, rows: Sequence[tuple[Mark, tuple[Place, Slot]]]
) -> list[tuple[Mark, Slot]]:
    """Keep “see also” after a locator on its own page.

    Within a page, makeindex orders marks by the name of their style, but a range's ends by their
    order in the text. So such a locator becomes a range of no length, which prints the same.
    """
    position = Pagination(manuscript).position
    references = {
        (mark.index, mark.levels): position(place)
        for mark, (place, _) in rows
        if mark.kind is Kind.SEE_ALSO
    }
    placed = []
    for mark, (place, slot) in sorted(rows, key=lambda row: row[0].kind is Kind.SEE_ALSO):
        gap = references.get((mark.index, mark.levels), inf) - position(place)
        close = mark.kind is Kind.POINT and gap <= FULLEST_PAGE
        kinds = (Kind.OPEN, Kind.CLOSE) if close else (mark.kind,)
        placed += [(replace(mark, kind=kind), slot) for kind in kinds]
    return placed


def _on_its_page(
    book: LatexBook, place: Place, barred: Collection[int]
) -> tuple[Place, Slot] | None:
    start = book.manuscript.markable_place(place)
    found = _near(book, start, barred, Role.PLAIN) if start else None
    return found if found and book.manuscript.together(place, found[0]) else None


def _after_display(
    book: LatexBook, place: Place, barred: Collection[int]
) -> tuple[Place, Slot] | None:
    """The end of a section's closing listing, table or figure, or else its last word."""
    if book.apparatus.takes_lines() and place.passage not in barred:
        source, at = book.closings[place.passage]
        return place, Slot(source, at, False, place.passage, after_display=True)
    return _near(book, place, barred, _MOVABLE)


def _near(
    book: LatexBook, place: Place, barred: Collection[int], shunned: Role
) -> tuple[Place, Slot] | None:
    manuscript = book.manuscript
    for _ in range(_MOST_STEPS):
        if place.passage >= len(manuscript.passages):
            break
        if not (found := manuscript.next_markable(place)):
            break
        allowed = (
            found.passage not in barred and not manuscript.passages[found.passage].role & shunned
        )
        if allowed and (slot := book.slot(found)) and slot.passage not in barred:
            return found, slot
        place = Place(found.passage + 1, 0)
    return None


def _last_place(book: LatexBook, barred: Collection[int]) -> Place | None:
    """The last place before the index: some packages drop the marks that follow it."""
    before = book.manuscript.passages[: min(book.apparatus.printed.values(), default=None)]
    for number, passage in reversed(list(enumerate(before))):
        runs = [run for run in passage.runs if run.markable]
        if runs and not passage.role & _MOVABLE and number not in barred:
            return Place(number, runs[-1].end)
    return None


def without_clashes(manuscript: Manuscript, marks: Sequence[Mark]) -> list[Mark]:
    """makeindex prints a page twice if it has a bold and a plain mark, so only one is kept."""
    measure = Pagination(manuscript).position

    def position(mark: Mark) -> int:
        return measure(mark.place)

    def near(mark: Mark, rivals: Sequence[Mark]) -> bool:
        number = bisect_left(rivals, position(mark) - FULLEST_PAGE, key=position)
        return number < len(rivals) and position(rivals[number]) <= position(mark) + FULLEST_PAGE

    def by_style(some: Iterable[Mark]) -> dict[tuple[str, Levels, bool], list[Mark]]:
        table = defaultdict(list)
        for mark in some:
            if not mark.target:
                table[mark.index, mark.levels, mark.principal].append(mark)
        return table

    # The author's marks and bbi's ranges are always kept. Bold points then win over plain ones.
    kept = [mark for mark in marks if mark.kind is not Kind.POINT]
    for bold in (True, False):
        firm = by_style(sorted([*manuscript.marks, *kept], key=position))
        points = (mark for mark in marks if mark.kind is Kind.POINT and mark.principal == bold)
        for mark in points:
            if not near(mark, firm.get((mark.index, mark.levels, not bold), ())):
                kept.append(mark)
            elif bold:
                kept.append(replace(mark, principal=False))
    return sorted(kept, key=position)


def _joined_references(marks: Sequence[Mark]) -> list[Mark]:
    """One mark names all of an entry's targets, so that “see also” is printed once."""
    groups: dict[object, list[Mark]] = defaultdict(list)
    for number, mark in enumerate(marks):
        groups[(mark.index, mark.levels, mark.kind) if mark.target else number].append(mark)
    joined = []
    for first, *others in groups.values():
        pieces = [
            piece
            for mark in (first, *others)
            for depth, level in enumerate(mark.target)
            for piece in (Piece(", " if depth else "; "), *level.pieces)
        ]
        joined.append(replace(first, target=(Heading(tuple(pieces[1:])),)) if others else first)
    return joined
