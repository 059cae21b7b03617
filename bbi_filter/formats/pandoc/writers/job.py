"""The document, its index and the settings, as each target gets them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.ast import AstManuscript
from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.model.index import Index, Kind, Locator, Mark, Place
from bbi_filter.rendering.locators import Link, anchor_of, unnamed_locators
from bbi_filter.rendering.printed import PrintedIndex, lay_out, printed_indexes
from bbi_filter.rendering.words import words_for


@dataclass
class Job:
    document: Node
    manuscript: AstManuscript
    index: Index
    format: str
    settings: Settings

    def locators(self) -> Iterator[Locator]:
        return (locator for _, _, entry in self.index.walk() for locator in entry.locators)

    def starts(self) -> list[Place]:
        return sorted({locator.place for locator in self.locators()})

    def ends(self) -> list[Place]:
        """Every place at which a locator starts or ends, in reading order."""
        pairs = ((locator.place, locator.until) for locator in self.locators())
        return sorted({place for pair in pairs for place in pair if place})

    def all_marks(self) -> Iterator[tuple[Mark, str]]:
        """The author's marks and bbi's. The two marks of a range come with one name for it."""
        ranges = 0
        for name, levels, entry in self.index.walk():
            for locator in entry.locators:
                mark = Mark(levels, locator.place, principal=locator.principal, index=name)
                if not locator.until or locator.until == locator.place:
                    yield mark, ""
                    continue
                ranges += 1
                yield replace(mark, kind=Kind.OPEN), f"bbirange{ranges}"
                yield replace(mark, kind=Kind.CLOSE, place=locator.until), f"bbirange{ranges}"
            for kind, references in ((Kind.SEE, entry.see), (Kind.SEE_ALSO, entry.see_also)):
                for each in references:
                    yield Mark(levels, each.place, kind, target=each.target, index=name), ""

    def reference_word(self, mark: Mark) -> str:
        words = words_for(self.index.language)
        return words.see if mark.kind is Kind.SEE else words.see_also

    def by_section(self, link: Link | None = lambda at: f"#{anchor_of(at)}") -> list[PrintedIndex]:
        return printed_indexes(self.index, self.manuscript, self.settings, link)

    def by_anchor(self) -> list[PrintedIndex]:
        return lay_out(self.index, self.settings, unnamed_locators(self.manuscript))

    def fill(self, template: str, **values: Any) -> str:
        from bbi_filter.rendering.templating import Templates  # Half the targets need no Jinja2.

        return Templates(self.settings).fill(template, **values)
