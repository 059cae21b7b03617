"""Locators as they print, and the kind that names a section."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace as changed

from msgspec import Struct
from msgspec.structs import replace

from bbi_filter.model.index import Entry, Levels, Locator, Piece, Place, Style
from bbi_filter.model.manuscript import Manuscript, Passage, Role
from bbi_filter.rendering.words import IndexWords

Text = tuple[Piece, ...]
Link = Callable[[Place], str]
"""The URL of a place; empty for no link."""


class PrintedLocator(Struct, frozen=True):
    label: Text
    """A section's name or a page number."""
    before: str = ", "
    """The punctuation between it and what precedes it."""
    href: str = ""
    principal: bool = False
    note: bool = False
    anchor: str = ""
    end_anchor: str = ""
    """Where a range ends; empty for a point."""
    description: str = ""
    """The section's name, where the label is only a count such as `(2)`."""
    page_format: str = ""
    """The author's TeX macro for the page, without its backslash."""


Locate = Callable[[str, Levels, Entry], list[PrintedLocator]]
"""An entry's printed locators, given its index's name and its full heading."""


def anchor_of(place: Place) -> str:
    return f"bbi-{place.passage}-{place.offset}"


def in_note(manuscript: Manuscript, locator: Locator) -> bool:
    return not locator.until and Role.NOTE in manuscript.passages[locator.place.passage].role


def unnamed_locators(manuscript: Manuscript) -> Locate:
    """Locators for a typesetter that finds each anchor's page itself."""
    return lambda name, levels, entry: [_printed(manuscript, each, ()) for each in entry.locators]


def _printed(manuscript: Manuscript, locator: Locator, label: Text) -> PrintedLocator:
    return PrintedLocator(
        label,
        principal=locator.principal,
        note=in_note(manuscript, locator),
        page_format=locator.page_format,
        anchor=anchor_of(locator.place),
        end_anchor=anchor_of(locator.until) if locator.until else "",
    )


class SectionLocators:
    """Names each locator's section. Further links into one section are `(2)`, `(3)` and so on."""

    def __init__(
        self, manuscript: Manuscript, words: IndexWords, run_in: bool, link: Link | None = None
    ) -> None:
        self._manuscript, self._words, self._link = manuscript, words, link
        # Titles hold commas, but a run-in entry needs the semicolon for its subheadings.
        self._between = ", " if run_in else "; "
        self._names = section_names(manuscript, words)

    def __call__(self, name: str, levels: Levels, entry: Entry) -> list[PrintedLocator]:
        by_label: dict[Text, list[PrintedLocator]] = {}
        for locator in _one_to_a_place(self._manuscript, entry.locators):
            printed = _printed(self._manuscript, locator, self._label(locator))
            href = self._link(locator.place) if self._link else ""
            by_label.setdefault(printed.label, []).append(replace(printed, href=href))
        result: list[PrintedLocator] = []
        for label, (first, *rest) in by_label.items():
            principal = first.principal or any(each.principal and not each.href for each in rest)
            before = self._between if result else ": "
            result.append(replace(first, before=before, principal=principal))
            section = "".join(piece.text for piece in label)
            for count, each in enumerate((each for each in rest if each.href), 2):
                again = (Piece(f"({count})"),)
                result.append(replace(each, label=again, before=" ", description=section))
        return result

    def _label(self, locator: Locator) -> Text:
        passages = self._manuscript.passages
        start = passages[locator.place.passage].section
        label = self._names[start]
        if in_note(self._manuscript, locator):
            return (*label, Piece(f" ({self._words.note})"))
        end = passages[locator.until.passage].section if locator.until else start
        if end == start or start in self._manuscript.ancestry(end):
            return label
        return (*label, Piece(" – "), *self._names[end])


def _one_to_a_place(manuscript: Manuscript, locators: list[Locator]) -> list[Locator]:
    """Marks with no word between them are one locator. A range and bold both win."""
    kept: dict[Place, Locator] = {}
    for locator in locators if len(locators) > 1 else ():
        passage, offset = manuscript.markable_place(locator.place) or locator.place
        while offset and not manuscript.passages[passage].text[offset - 1].isalnum():
            offset -= 1
        if (first := kept.setdefault(Place(passage, offset), locator)) is not locator:
            until = max(filter(None, (first.until, locator.until)), default=None)
            principal = first.principal or locator.principal
            kept[Place(passage, offset)] = changed(first, until=until, principal=principal)
    return list(kept.values()) or locators


def section_names(manuscript: Manuscript, words: IndexWords) -> list[Text]:
    """Each section's title, after its parent's where several share it, as with "Summary"."""
    sections = manuscript.sections
    titles: list[Text] = [(Piece(manuscript.title or words.beginning),)]
    for section in sections[1:]:
        # One with neither title nor number reads as more of the section before it.
        name = section.title or section.number
        titles.append((Piece(name),) if name else titles[-1])
    for passage in manuscript.passages:
        if Role.TITLE in passage.role and passage.text == sections[passage.section].title:
            titles[passage.section] = _styled(passage)
    titles = [section.label or title for section, title in zip(sections, titles, strict=True)]
    uses = Counter(section.title for section in sections)
    return [
        (*titles[section.parent], Piece(" / "), *title)
        if uses[section.title] > 1 and section.parent
        else title
        for section, title in zip(sections, titles, strict=True)
    ]


def _styled(title: Passage) -> Text:
    pieces, done = [], 0
    for run in title.runs:
        if run.role & (Role.CODE | Role.MATH):
            style = Style.MATH if Role.MATH in run.role else Style.CODE
            pieces.append(Piece(title.text[done : run.start]))
            pieces.append(Piece(title.text[run.start : run.end], style))
            done = run.end
    return tuple(piece for piece in (*pieces, Piece(title.text[done:])) if piece.text)
