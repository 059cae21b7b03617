"""Real page numbers, merged into ranges and elided.

The templates `pages.tex` and `pages.typ` apply the same rules inside the typesetter.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from bbi_filter.config.settings import Settings
from bbi_filter.model.index import SUBJECTS, Entry, Levels, Locator, Piece, Place, Style
from bbi_filter.model.manuscript import Manuscript, Role
from bbi_filter.model.pages import Page, PageMap
from bbi_filter.rendering.locators import Locate, PrintedLocator, in_note

_SHORTEST_RUN = 3


@dataclass(frozen=True, slots=True)
class PageRange:
    first: str
    last: str
    principal: bool = False
    note: bool = False
    style: Style = Style.PLAIN
    first_series: int = 0
    """Which of the book's runs of page numbers `first` belongs to."""
    last_series: int = 0
    notes: tuple[int, ...] = ()
    """The numbers of the notes that it points to, where the proofs show them."""

    @classmethod
    def of(cls, page: Page, principal: bool = False) -> "PageRange":
        notes = (int(page.note),) if page.note else ()
        series = page.series
        return cls(
            page.label, page.label, principal, bool(notes), Style.PLAIN, series, series, notes
        )

    @property
    def start(self) -> Page:
        return Page(self.first, self.first_series)

    @property
    def end(self) -> Page:
        return Page(self.last, self.last_series)

    def until(self, other: "PageRange") -> "PageRange":
        return replace(self, last=other.last, last_series=other.last_series)

    def label(self, elide: bool | None = False) -> str:
        """Such as `12`, `12n`, `12n3`, `12nn3–4`, `101–108` or, elided, `101–8`."""
        if self.first == self.last and self.note and self.notes:
            runs = groupby(enumerate(self.notes), lambda pair: pair[1] - pair[0])
            numbers = ([str(number) for _, number in run] for _, run in runs)
            spans = (PageRange(run[0], run[-1]).label(elide) for run in numbers)
            return ", ".join(f"{self.first}{'nn' if '–' in span else 'n'}{span}" for span in spans)
        if self.first == self.last:
            return self.first + "n" * self.note
        return f"{self.first}–{_elided(self.first, self.last) if elide else self.last}"


@dataclass(frozen=True)
class Pages:
    """The pages of an index's locators."""

    places: PageMap
    """Of all the text, or with a build, of the places that it marked."""
    built: dict[tuple[str, str], list[PageRange]] | None = None
    """A LaTeX build's own list, by an index's name and a full heading's text. It has the last
    word, since the author's macros may write marks that bbi cannot see."""

    def is_exact(self, place: Place) -> bool:
        return self.built is None or self.places.turns_at(place)

    def of_place(self, place: Place, principal: bool = False) -> PageRange | None:
        if self.built is not None and self.places.starts:
            place = max(place, self.places.starts[0])
        return PageRange.of(page, principal) if (page := self.places.page_of(place)) else None

    def of_locator(self, locator: Locator) -> PageRange | None:
        places = filter(None, (locator.place, locator.until))
        ends = [found for place in places if (found := self.of_place(place, locator.principal))]
        if not ends or not locator.until:
            return next(iter(ends), None)
        # A range may start in a caption that has floated past its end.
        ends.sort(key=lambda found: found.start.rank)
        return replace(ends[0].until(ends[-1]), note=False, notes=())

    def of_entry(self, name: str, levels: Levels, entry: Entry) -> list[PageRange]:
        if self.built is None:
            return list(self.of_locators(name, levels, entry).values())
        # Without imakeidx or the like, LaTeX has one .idx file for all indexes.
        text = built_text(levels)
        return self.built.get((name, text)) or self.built.get((SUBJECTS, text), [])

    def of_locators(self, name: str, levels: Levels, entry: Entry) -> dict[Locator, PageRange]:
        """Those that have pages; none if a build has more or fewer marks for this entry."""
        locators = sorted(entry.locators)
        if self.built is None:
            return {each: found for each in locators if (found := self.of_locator(each))}
        built = self.of_entry(name, levels, entry)
        return dict(zip(locators, built, strict=True)) if len(built) == len(locators) else {}


def built_text(levels: Levels) -> str:
    """A full heading as a build repeats it. TeX changes spaces and quotation marks.

    `heading_key` would be too coarse here: entries that print differently have their own pages.
    """
    texts = (" ".join(heading.text.split()) for heading in levels)
    return re.sub("[‘’]", "'", ", ".join(texts))


def page_locators(pages: Pages, manuscript: Manuscript, settings: Settings) -> Locate:
    def locate(name: str, levels: Levels, entry: Entry) -> list[PrintedLocator]:
        matched = pages.of_locators(name, levels, entry)
        notes = {locator for locator in matched if in_note(manuscript, locator)}
        if pages.built is not None:
            notes = _sure_notes(notes, list(matched), manuscript)
        ranges = [
            replace(found, note=True) if each in notes else found for each, found in matched.items()
        ] or pages.of_entry(name, levels, entry)
        return [
            PrintedLocator(
                (Piece(found.label(settings.elide), found.style),), principal=found.principal
            )
            for found in merged(ranges, join_runs=settings.ranges)
        ]

    return locate


def _sure_notes(
    notes: set[Locator], locators: list[Locator], manuscript: Manuscript
) -> set[Locator]:
    """Locators in notes, less those whose mark may print before a mark in their paragraph."""
    for earlier, later in pairwise(locators):
        if later in notes and earlier not in notes:
            between = manuscript.passages[earlier.place.passage + 1 : later.place.passage]
            if all(Role.NOTE in passage.role for passage in between):
                notes.remove(later)
    return notes


def merged(ranges: Iterable[PageRange], join_runs: bool = True) -> list[PageRange]:
    """In order and without overlap. Bold wins on a page, and text wins over a note."""
    result: list[PageRange] = []
    for found in sorted(ranges, key=lambda found: found.start.rank):
        if result and found.start.rank <= result[-1].end.rank:
            held = result.pop()
            found = replace(
                held.until(max(held, found, key=lambda each: each.end.rank)),
                principal=held.principal or found.principal,
                note=held.note and found.note,
                notes=tuple(sorted({*held.notes, *found.notes})),
            )
        result.append(found)

    def run_of(numbered: tuple[int, PageRange]) -> object:
        position, found = numbered
        *numbering, number = found.start.rank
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


def _elided(first: str, last: str) -> str:
    """The end of a range as the Chicago Manual shortens it: 71–72, 100–104, 101–8, 321–28."""
    alike = (first + last).isdecimal() and len(first) == len(last)
    if not alike or int(first) < 100 or int(first) % 100 == 0:
        return last
    changed = next(len(last) - at for at, digit in enumerate(last) if digit != first[at])
    return last[-max(changed, 1 if int(first) % 100 < 10 else 2) :]
