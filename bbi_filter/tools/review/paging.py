"""Page numbers for the review page, which must outlast the renaming of the build's entries."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

from bbi_filter.formats.latex.idx import read_pages
from bbi_filter.model.index import Entry, Levels, Piece, Place
from bbi_filter.rendering.locators import Locate, PrintedLocator
from bbi_filter.rendering.pages import PageRange, merged, page_locators
from bbi_filter.tools.review.session import Session


class Paging:
    def __init__(self, paths: Sequence[Path], session: Session) -> None:
        index = session.decided.index
        self._pages, self._reading = read_pages(paths, index, session.manuscript), session.reading
        self._built = {(name, levels): entry.locators for name, levels, entry in index.walk()}
        self._page: dict[Place, str] = {}
        for row in index.walk():
            for locator, pages in self._pages.of_locators(*row).items():
                self._page[locator.place] = pages.first
                if locator.until:
                    self._page[locator.until] = pages.last
        self._places = sorted(self._page)

    def label(self, session: Session, place: Place) -> str:
        """A place that the build did not mark gets the page of the mark before it, after a ≈."""
        if session.reading != self._reading or not self._places:
            return ""
        return self._page.get(place) or f"≈{self._nearest(place)}"

    def locate(self, session: Session, otherwise: Locate) -> Locate:
        """`otherwise` serves once the sources differ from those that were built."""
        settings = session.decided.settings
        as_built = page_locators(self._pages, session.manuscript, settings)

        def locate(name: str, levels: Levels, entry: Entry) -> list[PrintedLocator]:
            unchanged = entry.locators == self._built.get((name, levels))
            if unchanged and (found := as_built(name, levels, entry)):
                return found
            if not self._places:
                return otherwise(name, levels, entry)
            ranges = [
                PageRange(self._nearest(x.place), self._nearest(x.until or x.place), x.principal)
                for x in entry.locators
            ]
            sure = {self._page.get(locator.place) for locator in entry.locators}
            return [
                PrintedLocator(
                    (Piece("≈" * (found.first not in sure) + found.label(settings.elide)),),
                    principal=found.principal,
                )
                for found in merged(ranges, settings.ranges, self._pages.series)
            ]

        return locate if session.reading == self._reading else otherwise

    def _nearest(self, place: Place) -> str:
        return self._page[self._places[max(bisect_right(self._places, place) - 1, 0)]]
