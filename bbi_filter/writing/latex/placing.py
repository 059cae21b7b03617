"""Give each mark a spot in the source, and keep clear of what makeindex would print badly."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate

from bbi_filter.index import Kind, Levels, Mark, Place
from bbi_filter.manuscript import Manuscript, Role
from bbi_filter.reading.latex import LatexBook
from bbi_filter.reading.latex.book import Slot
from bbi_filter.writing.sources.edits import paired

PAGE = 4500
"""More characters than a book's page holds."""

_MOST_STEPS = 200


def place_marks(
    book: LatexBook, marks: Sequence[Mark], barred: Collection[int]
) -> list[tuple[Mark, Slot]]:
    """`barred` are passages that take no mark, though the reader thought that they could."""
    last = _last_place(book, barred)
    rows = []
    for mark in _without_clashes(book.manuscript, marks):
        # makeindex puts a cross-reference among the pages by the page of its own mark.
        wanted = last if mark.kind is Kind.SEE_ALSO and last else mark.place
        if found := _near(book, wanted, barred):
            rows.append((mark, found))
    return [(mark, slot) for mark, (_, slot) in paired(rows, lambda found: found[0])]


def _near(book: LatexBook, place: Place, barred: Collection[int]) -> tuple[Place, Slot] | None:
    manuscript = book.manuscript
    for _ in range(_MOST_STEPS):
        if place.passage >= len(manuscript.passages):
            break
        if not (found := manuscript.markable_place(place)):
            break
        if found.passage not in barred and (slot := book.slot(found)):
            return found, slot
        place = Place(found.passage + 1, 0)
    return None


def _last_place(book: LatexBook, barred: Collection[int]) -> Place | None:
    """The last place before the index: some packages drop the marks that follow it."""
    before = book.manuscript.passages[: min(book.apparatus.printed.values(), default=None)]
    for number, passage in reversed(list(enumerate(before))):
        runs = [run for run in passage.runs if run.markable]
        in_text = not passage.role & (Role.NOTE | Role.TABLE)
        if runs and in_text and number not in barred:
            return Place(number, runs[-1].end)
    return None


def _without_clashes(manuscript: Manuscript, marks: Sequence[Mark]) -> list[Mark]:
    """makeindex prints a page twice if it has a bold and a plain mark, so one of them yields."""
    starts = [0, *accumulate(len(p.text) + 6 * p.unread_words for p in manuscript.passages)]

    def position(mark: Mark) -> int:
        return starts[mark.place.passage] + mark.place.offset

    def near(mark: Mark, rivals: Sequence[Mark]) -> bool:
        number = bisect_left(rivals, position(mark) - PAGE, key=position)
        return number < len(rivals) and position(rivals[number]) <= position(mark) + PAGE

    # Keyed by index, heading and whether they are bold.
    authors: dict[tuple[str, Levels, bool], list[Mark]] = defaultdict(list)
    own: dict[tuple[str, Levels, bool], list[Mark]] = defaultdict(list)
    for table, some in ((authors, manuscript.marks), (own, marks)):
        for mark in some:
            if not mark.target:
                table[mark.index, mark.levels, mark.principal].append(mark)
    return [
        mark
        for mark in marks
        if mark.kind is not Kind.POINT
        or not (
            near(mark, authors[mark.index, mark.levels, not mark.principal])
            or (not mark.principal and near(mark, own[mark.index, mark.levels, True]))
        )
    ]
