"""Page numbers for the review page, which must outlast the renaming of a build's entries."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from bbi_filter.composing.decisions import Decided
from bbi_filter.config.decisions import Decisions
from bbi_filter.formats.latex.idx import marked_places
from bbi_filter.model.index import Entry, Levels, Piece, Place
from bbi_filter.model.pages import Page, PageMap
from bbi_filter.rendering.locators import Locate, PrintedLocator
from bbi_filter.rendering.pages import Pages, merged, page_locators
from bbi_filter.tools.paging import book_pages, warn_of_unplaced
from bbi_filter.tools.review.session import Session

_NO_PAGE = "?"


class Paging:
    def __init__(self, idx: Sequence[Path], session: Session) -> None:
        index = session.decided.index
        warn_of_unplaced(index, session.manuscript)
        self._first, self._reading = book_pages(index, session.manuscript, idx), session.reading
        if self._first and idx:
            self._first = Pages(_places_as_built(self._first, session), self._first.built)

    def label(self, session: Session, place: Place) -> str:
        """A place that a build did not mark gets the page of the mark before it, after a ≈."""
        if not (pages := self._pages(session)) or not pages.places.starts:
            return ""
        found = pages.of_place(place)
        return "≈" * (not pages.is_exact(place)) + found.label() if found else _NO_PAGE

    def locate(self, session: Session, otherwise: Locate) -> Locate:
        """`otherwise` serves where no pages are known."""
        if not (pages := self._pages(session)):
            return otherwise
        settings = session.decided.settings
        as_built = page_locators(pages, session.manuscript, settings)

        def locate(name: str, levels: Levels, entry: Entry) -> list[PrintedLocator]:
            if _is_as_built(pages, name, levels, entry) and (
                found := as_built(name, levels, entry)
            ):
                return found
            if not pages.places.starts:
                return otherwise(name, levels, entry)
            ranges = {each.place: pages.of_locator(each) for each in entry.locators}
            sure = {found.first for at, found in ranges.items() if found and pages.is_exact(at)}
            return [
                PrintedLocator(
                    (Piece("≈" * (found.first not in sure) + found.label(settings.elide)),),
                    principal=found.principal,
                )
                for found in merged(filter(None, ranges.values()), settings.ranges)
            ] or [PrintedLocator((Piece(_NO_PAGE),))] * bool(ranges)

        return locate

    def _pages(self, session: Session) -> Pages | None:
        """Proofs are aligned anew with changed sources, but a build's marks no longer fit them."""
        if session.manuscript.pages:
            return Pages(session.manuscript.pages)
        return self._first if session.reading == self._reading else None


def _is_as_built(pages: Pages, name: str, levels: Levels, entry: Entry) -> bool:
    """Whether the build's own list for an entry is that of its present locators."""
    if pages.built is None or all(each.by_author for each in entry.locators):
        return bool(entry.locators)
    paired = pages.of_locators(name, levels, entry)
    return bool(paired) and all(
        pages.is_exact(each.place)
        and (known := pages.of_locator(each))
        and (known.start, known.end) == (built.start, built.end)
        for each, built in paired.items()
    )


def _places_as_built(pages: Pages, session: Session) -> PageMap:
    """An .idx file gives no places, and the decisions may have changed since it was built.

    So it is paired with the index at three stages. Where those disagree about an entry, the
    pages of the other entries show which can be right.
    """
    pairings: dict[tuple[str, Levels], set[frozenset[tuple[Place, Page]]]] = defaultdict(set)

    def add(decided: Decided) -> None:
        for name, levels, entry in decided.index.walk():
            first = decided.nodes[entry].name
            pairs = (marked_places(pages, [(name, each, entry)]) for each in (levels, first))
            pairings[name, first].add(frozenset(next(filter(None, pairs), {}).items()))

    for decided in _earlier_stages(session):
        add(decided)
    earlier = list(pairings)
    add(session.decided)
    sure: dict[Place, Page] = {}
    for key in earlier:
        if len(pairings[key]) == 1:
            sure.update(*pairings.pop(key))
    disputed = [[pairs for pairs in rivals if pairs] for rivals in pairings.values()]
    for _, entries in groupby(sorted(disputed, key=len), key=len):
        known = PageMap.of(sure)
        for rivals in entries:
            if possible := [pairs for pairs in rivals if all(_fits(known, *one) for one in pairs)]:
                sure.update(frozenset.intersection(*possible))
    return PageMap.of(sure)


def _fits(known: PageMap, place: Place, page: Page) -> bool:
    at = bisect_right(known.starts, place)
    neighbours = [*known.pages[max(at - 1, 0) : at], page, *known.pages[at : at + 1]]
    ranks = [each.rank for each in neighbours if each]
    return ranks == sorted(ranks)


def _earlier_stages(session: Session) -> Iterator[Decided]:
    """Before any decision, and before those about single locators."""
    settings = session.decided.settings
    none = Decisions(leave_out=settings.decisions.leave_out)
    yield session.decider.decide(replace(settings, decisions=none, freeze=False))
    some = replace(
        settings.decisions, add_locator={}, drop_locator={}, bold_locator={}, plain_locator={}
    )
    yield session.decider.decide(replace(settings, decisions=some))
