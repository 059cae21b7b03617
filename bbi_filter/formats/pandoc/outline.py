"""Headings in, numbered and nested sections out."""

import re
from dataclasses import dataclass, field

from bbi_filter.formats.pandoc.classes import Attributes
from bbi_filter.model.manuscript import Section

# bookdown's way to start a part or the appendices.
_DIVISION = re.compile(r"\((PART\*?|APPENDIX)\) *")


@dataclass
class Outline:
    sections: list[Section] = field(default_factory=lambda: [Section("", 0)])
    has_headings: bool = False
    _informal: int = 0
    _unnumbered: set[int] = field(default_factory=set)
    _first_appendix: int | None = None

    @property
    def current(self) -> int:
        return len(self.sections) - 1

    def start_appendices(self) -> None:
        if self._first_appendix is None:
            self._first_appendix = len(self.sections)

    def add_informal(self, title: str) -> None:
        """A section before the first heading, whose title is only a bold line or the like."""
        self._informal += 1
        self._unnumbered.add(len(self.sections))
        self.sections.append(Section(title, 0, 0))

    def add(self, title: str, level: int, attributes: Attributes) -> None:
        self.has_headings = True
        identifier, classes, pairs = attributes
        if division := _DIVISION.match(title):
            title, level = title[division.end() :], 0
            if division[1] == "APPENDIX":
                self.start_appendices()
        elif "part" in classes:
            level = 0
        parent = self.current if self.current > self._informal else 0
        while parent and self.sections[parent].level >= level:
            parent = self.sections[parent].parent or 0
        if "unnumbered" in classes or level <= 0:
            self._unnumbered.add(len(self.sections))
        number = dict(pairs).get("number", "")
        self.sections.append(Section(title, max(level, 0), parent, identifier, number))

    def finished(self) -> list[Section]:
        """The sections, with levels that start at 1 and with numbers."""
        top = min((section.level for section in self.sections if section.level), default=1)
        counts: list[int] = []
        lettered = False
        for position, section in enumerate(self.sections):
            if position == self._first_appendix:
                counts, lettered = [], True
            if section.level:
                section.level -= top - 1
            elif 0 < position <= self._informal:
                section.level = 1
            if position and position not in self._unnumbered:
                counts = (counts + [0] * section.level)[: section.level]
                counts[-1] += 1
                first = chr(64 + counts[0]) if lettered and 0 < counts[0] <= 26 else counts[0]
                section.number = section.number or ".".join(map(str, [first, *counts[1:]]))
        return self.sections
