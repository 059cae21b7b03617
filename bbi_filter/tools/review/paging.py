"""Page numbers for the review page, which must outlast the renaming of a build's entries."""

from collections.abc import Sequence
from pathlib import Path

from bbi_filter.model.index import Entry, Levels, Piece, Place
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
        self._built = {(name, levels): entry.locators for name, levels, entry in index.walk()}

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
            unchanged = entry.locators == self._built.get((name, levels))
            if unchanged and (found := as_built(name, levels, entry)):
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
