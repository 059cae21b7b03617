"""Page numbers for the review page, which must outlast the renaming of a build's entries."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

import msgspec

from bbi_filter.analysis.cache import cached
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
            self._first = Pages(_places_as_built(self._first, idx, session), self._first.built)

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


def _places_as_built(pages: Pages, idx: Sequence[Path], session: Session) -> PageMap:
    """An .idx file gives no places, so it pairs only with the index that it was built from.

    Decisions change that index. The first pairing is therefore remembered for the next start.
    """
    texts = [passage.text for passage in session.manuscript.passages]
    key = "\n".join([*(path.read_text("latin-1") for path in idx), *texts])

    def paired(_: Sequence[str]) -> list[bytes]:
        return [msgspec.json.encode(_sure_places(pages, idx, session))]

    return msgspec.json.decode(cached([key], b"pages of a build", paired)[0], type=PageMap)


def _sure_places(pages: Pages, idx: Sequence[Path], session: Session) -> PageMap:
    """An entry whose locators a decision moved counts only if the build can have known of it."""
    decided, config = session.decided, session.config
    moved = {holder for spots in decided.locators.touched.values() for holder, _ in spots}
    moved |= {node.last_heir for node in decided.tree.nodes if node.heir}
    rows = list(decided.index.walk())
    firm = marked_places(pages, (row for row in rows if decided.nodes[row[2]] not in moved))
    saved = config.stat().st_mtime_ns if config.exists() else 0
    is_newer = all(path.stat().st_mtime_ns >= saved for path in idx)

    def fits(place: Place, page: Page) -> bool:
        at = bisect_right(firm.starts, place)
        neighbours = [*firm.pages[max(at - 1, 0) : at], page, *firm.pages[at : at + 1]]
        ranks = [each.rank for each in neighbours if each]
        return ranks == sorted(ranks)

    def is_sure(row: tuple[str, Levels, Entry]) -> bool:
        pairs = pages.of_locators(*row).items()
        return decided.nodes[row[2]] not in moved or (
            is_newer and all(fits(each.place, built.start) for each, built in pairs)
        )

    return marked_places(pages, filter(is_sure, rows))
