"""Locators as they print, and the kind that names a section."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace as changed

from msgspec import Struct
from msgspec.structs import replace

from bbi_filter.model.index import Entry, Levels, Locator, Piece, Place, by_style
from bbi_filter.model.manuscript import Manuscript, Role
from bbi_filter.rendering.labels import Labels, context_of
from bbi_filter.rendering.labels import Text as Text
from bbi_filter.rendering.spelling import as_text
from bbi_filter.rendering.words import PILCROW, IndexWords

Link = Callable[[Place], str]
"""The URL of a place; empty for no link."""


class PrintedLocator(Struct, frozen=True):
    label: Text
    """A page number, or a short title and a paragraph's number."""
    before: str = ", "
    """The punctuation between it and what precedes it."""
    href: str = ""
    principal: bool = False
    note: bool = False
    anchor: str = ""
    end_anchor: str = ""
    """Where a range ends; empty for a point."""
    description: str = ""
    """The title, where the label leaves it out because the locator before has it too."""
    page_format: str = ""
    """The author's TeX macro for the page, without its backslash."""
    whole_label: Text = ()
    """The label with its title, for a locator on a line of its own; empty for a page."""
    context: str = ""
    """A few words of the passage."""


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
    """`Rain ¶4, ¶9–12; Wind ¶2`. Where no link leads to the place, the section is named too."""

    def __init__(
        self,
        manuscript: Manuscript,
        words: IndexWords,
        run_in: bool,
        link: Link | None = None,
        sign: str = PILCROW,
    ) -> None:
        self._manuscript, self._words, self._link = manuscript, words, link
        # Titles hold commas, but a run-in entry needs the semicolon for its subheadings.
        self._between = ", " if run_in else "; "
        self._labels = Labels(manuscript, words, by_section=not link, sign=sign)

    def __call__(self, name: str, levels: Levels, entry: Entry) -> list[PrintedLocator]:
        result: list[PrintedLocator] = []
        seen: Counter[tuple[Text, Text]] = Counter()
        reached: Text = ()
        for locator in _one_to_a_place(self._manuscript, entry.locators):
            title, paragraphs = self._labels.span(locator.place, locator.until)
            if in_note(self._manuscript, locator):
                paragraphs = (*paragraphs, Piece(f" ({self._words.note})"))
            seen[title, paragraphs] += 1
            if (count := seen[title, paragraphs]) > 1:
                paragraphs = (*paragraphs, Piece(f" ({count})"))
            whole = tuple(by_style((*title, Piece(" "), *paragraphs)))
            # After a range that ends in another chapter, a bare number would be read as there.
            again = title == reached
            reached = self._labels.of(locator.until or locator.place)[0]
            result.append(
                replace(
                    _printed(self._manuscript, locator, paragraphs if again else whole),
                    before=", " if again else self._between if result else ": ",
                    href=self._link(locator.place) if self._link else "",
                    description=as_text(title) if again else "",
                    whole_label=whole,
                    context=context_of(self._manuscript, locator),
                )
            )
        return result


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
