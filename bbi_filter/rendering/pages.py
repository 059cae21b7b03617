"""Real page numbers from a LaTeX build, merged into ranges and elided.

The templates `pages.tex` and `pages.typ` apply the same rules inside the typesetter.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from bbi_filter.config.settings import Settings
from bbi_filter.model.index import SUBJECTS, Entry, Levels, Locator, Piece, Style
from bbi_filter.model.manuscript import Manuscript, Role
from bbi_filter.rendering.locators import Locate, PrintedLocator, in_note

_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_SHORTEST_RUN = 3


@dataclass(frozen=True, slots=True)
class PageRange:
    first: str
    last: str
    principal: bool = False
    note: bool = False
    style: Style = Style.PLAIN
    first_series: int | None = None
    """Which of the book's runs of page numbers `first` belongs to, if that is known."""
    last_series: int | None = None

    def until(self, other: "PageRange") -> "PageRange":
        return replace(self, last=other.last, last_series=other.last_series)

    def label(self, elide: bool = False) -> str:
        """Such as `12`, `12n`, `101–108` or, elided, `101–8`."""
        if self.first == self.last:
            return self.first + "n" * self.note
        return f"{self.first}–{_elided(self.first, self.last) if elide else self.last}"


@dataclass(frozen=True)
class Pages:
    """What a build says of each entry's marks."""

    ranges: dict[tuple[str, str], list[PageRange]]
    """By an index's name and a full heading's text."""
    series: dict[str, int] = field(default_factory=dict)
    """For each page, the first run of page numbers that has it."""

    def of_entry(self, name: str, levels: Levels) -> list[PageRange]:
        # Without imakeidx or the like, LaTeX has one .idx file for all indexes.
        text = built_text(levels)
        return self.ranges.get((name, text)) or self.ranges.get((SUBJECTS, text), [])

    def of_locators(self, name: str, levels: Levels, entry: Entry) -> dict[Locator, PageRange]:
        """Each locator's pages; empty if the build has more or fewer marks for this entry."""
        found = self.of_entry(name, levels)
        if len(found) != len(entry.locators):
            return {}
        return dict(zip(sorted(entry.locators), found, strict=True))


def built_text(levels: Levels) -> str:
    """A full heading as a build repeats it. TeX changes spaces and quotation marks.

    `heading_key` would be too coarse here: entries that print differently have their own pages.
    """
    texts = (" ".join(heading.text.split()) for heading in levels)
    return re.sub("[‘’]", "'", ", ".join(texts))


def page_locators(pages: Pages, manuscript: Manuscript, settings: Settings) -> Locate:
    def locate(name: str, levels: Levels, entry: Entry) -> list[PrintedLocator]:
        ranges = pages.of_entry(name, levels)
        if matched := pages.of_locators(name, levels, entry):
            notes = _sure_notes(list(matched), manuscript)
            ranges = [
                replace(found, note=found.note or each in notes) for each, found in matched.items()
            ]
        return [
            PrintedLocator(
                (Piece(found.label(settings.elide), found.style),), principal=found.principal
            )
            for found in merged(ranges, join_runs=settings.ranges)
        ]

    return locate


def _sure_notes(locators: list[Locator], manuscript: Manuscript) -> set[Locator]:
    """Locators in notes, less those whose mark may print before a mark in their paragraph."""
    notes = {locator for locator in locators if in_note(manuscript, locator)}
    for earlier, later in pairwise(locators):
        if later in notes and earlier not in notes:
            between = manuscript.passages[earlier.place.passage + 1 : later.place.passage]
            if all(Role.NOTE in passage.role for passage in between):
                notes.remove(later)
    return notes


def merged(
    ranges: Iterable[PageRange], join_runs: bool = True, series: Mapping[str, int] | None = None
) -> list[PageRange]:
    """In order and without overlap. Bold wins on a page, and text wins over a note."""

    def rank(page: str, known: int | None) -> tuple[int, str, int]:
        numbering, number = page_number(page)
        return (series or {}).get(page, 0) if known is None else known, numbering, number

    def start(found: PageRange) -> tuple[int, str, int]:
        return rank(found.first, found.first_series)

    def end(found: PageRange) -> tuple[int, str, int]:
        return rank(found.last, found.last_series)

    result: list[PageRange] = []
    for found in sorted(ranges, key=start):
        if result and start(found) <= end(result[-1]):
            held = result.pop()
            principal, note = held.principal or found.principal, held.note and found.note
            found = replace(held.until(max(held, found, key=end)), principal=principal, note=note)
        result.append(found)

    def run_of(numbered: tuple[int, PageRange]) -> object:
        position, found = numbered
        *numbering, number = start(found)
        alone = not join_runs or found.first != found.last or found.principal or found.note
        alone = alone or found.style is not Style.PLAIN
        return position if alone else (numbering, number - position)

    # Three or more single plain pages in a row make a range, as they do for makeindex.
    runs = ([found for _, found in run] for _, run in groupby(enumerate(result), run_of))
    return [
        found
        for run in runs
        for found in ([run[0].until(run[-1])] if len(run) >= _SHORTEST_RUN else run)
    ]


def page_number(page: str) -> tuple[str, int]:
    """A page's numbering and its number. Roman sorts before arabic, and that before `A-3`."""
    if page and set(page.lower()) <= _ROMAN.keys():
        values = [_ROMAN[letter] for letter in page.lower()]
        return " " * page.isupper(), sum(-a if a < b else a for a, b in pairwise([*values, 0]))
    prefix = page.rstrip("0123456789")
    return f"#{prefix}", int(page[len(prefix) :][:9] or 0)


def _elided(first: str, last: str) -> str:
    """The end of a range as the Chicago Manual shortens it: 71–72, 100–104, 101–8, 321–28."""
    alike = (first + last).isdecimal() and len(first) == len(last)
    if not alike or int(first) < 100 or int(first) % 100 == 0:
        return last
    changed = next(len(last) - at for at, digit in enumerate(last) if digit != first[at])
    return last[-max(changed, 1 if int(first) % 100 < 10 else 2) :]
