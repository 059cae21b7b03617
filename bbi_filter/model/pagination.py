"""How far into the book a place lies, and so whether two places may share a page."""

from typing import Any

import numpy as np

from bbi_filter.model.index import Locator, Place
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.model.pages import Page

PAGE = 330
"""Words on a page of a usual book. Places no further apart than this count as one page."""
FULLEST_PAGE = 2 * PAGE
"""Places further apart than this cannot share a page, however the book is set."""


class Pagination:
    """Positions are in words, listings included. Pages are exact where the book has them."""

    def __init__(self, manuscript: Manuscript) -> None:
        passages, self._pages = manuscript.passages, manuscript.pages
        text = " ".join(passage.text for passage in passages).encode("ascii", "replace")
        self._spaces = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(" "))
        self._starts = np.cumsum([0, *(len(passage.text) + 1 for passage in passages)])
        self._unread = np.cumsum([0, *(passage.unread_words for passage in passages)])

    def positions(self, passage: Any, offset: Any) -> Any:
        """How many words precede each of an array of places."""
        return self._spaces.searchsorted(self._starts[passage] + offset) + self._unread[passage]

    def position(self, place: Place) -> int:
        return int(self.positions(*place))

    def page_of(self, place: Place) -> Page | None:
        """None unless the book has been typeset and the place was found on a numbered page."""
        return self._pages.page_of(place) if self._pages else None

    def extent(self, locator: Locator) -> tuple[int, int]:
        """The positions at which a locator starts and ends."""
        return self.position(locator.place), self.position(locator.until or locator.place)

    def gap(self, one: Locator, other: Locator) -> int:
        """The words between two locators; none or fewer if they overlap."""
        (start, end), (other_start, other_end) = self.extent(one), self.extent(other)
        return max(start - other_end, other_start - end)
