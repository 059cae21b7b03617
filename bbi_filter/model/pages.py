"""The pages of a book that has been typeset, and the page on which each place prints."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from bbi_filter.model.index import Place

_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}


class Page(NamedTuple):
    label: str
    """As printed, such as `12` or `xiv`."""
    series: int = 0
    """Which of the book's runs of page numbers it belongs to."""
    note: str = ""
    """For a place in a numbered note, that number."""

    @property
    def rank(self) -> tuple[int, str, int]:
        """Pages sort by this into the order of the book."""
        return self.series, *page_number(self.label)


@dataclass
class PageMap:
    """The places, in reading order, at which the page changes."""

    starts: list[Place] = field(default_factory=list)
    pages: list[Page | None] = field(default_factory=list)
    """None for text that is on no numbered page, or was not found."""

    @classmethod
    def of(cls, known: Mapping[Place, Page]) -> "PageMap":
        places = sorted(known)
        return cls(places, [known[place] for place in places])

    def turn(self, place: Place, page: Page | None) -> None:
        if not self.pages or page != self.pages[-1]:
            self.starts.append(place)
            self.pages.append(page)

    def turns_at(self, place: Place) -> bool:
        return bisect_left(self.starts, place) < bisect_right(self.starts, place)

    def page_of(self, place: Place) -> Page | None:
        return self.pages[at - 1] if (at := bisect_right(self.starts, place)) else None


def page_number(page: str) -> tuple[str, int]:
    """A page's numbering and its number. Roman sorts before arabic, and that before `A-3`."""
    if page and set(page.lower()) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in page.lower()]
        return " " * page.isupper(), sum(-a if a < b else a for a, b in pairwise([*values, 0]))
    prefix = page.rstrip("0123456789")
    return f"#{prefix}", int(page[len(prefix) :][:9] or 0)


def in_series(labels: Iterable[str]) -> Iterator[Page | None]:
    """Count the times that the numbering changes or starts again, as in roman back matter."""
    series, before = 0, ("", 0)
    for label in labels:
        if label:
            now = page_number(label)
            series += now[0] != before[0] or now[1] < before[1]
            before = now
        yield Page(label, series) if label else None
