"""The author's own marks as entries, which bbi's then join."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from bbi_filter.analysis.keys import heading_key
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.model.index import SUBJECTS, Entry, Heading, Kind, Levels, Locator, Mark, Reference
from bbi_filter.model.names import Name


class AuthorsIndex:
    def __init__(self, marks: Iterable[Mark], rules: Rules) -> None:
        self.entries: dict[str, list[Entry]] = {SUBJECTS: []}
        self.rules = rules
        self._by_levels: dict[tuple[str, Levels], Entry] = {}
        self._compile(marks)
        self._by_name: dict[str, Entry] = {}
        for entries in self.entries.values():
            for entry in entries:
                self._by_name.setdefault(self._name(entry.heading.text), entry)
        self._people: dict[str, list[tuple[Name, Entry]]] = defaultdict(list)
        for entry in list(self._by_name.values()):
            bare = entry.heading.unqualified.text
            # "Induction, mathematical" is "mathematical induction".
            for text in (bare, " ".join(reversed(bare.split(", ", 1)))):
                self._by_name.setdefault(self._name(text), entry)
            if name := Name.parse(bare, rules.titles):
                self._people[name.family].append((name, entry))

    def spelling(self, heading: Heading, person: Name | None = None) -> Heading | None:
        """The author's main heading for the same thing."""
        entry = self._find(heading, person)
        return entry.heading if entry else None

    def redirects(self, heading: Heading, person: Name | None = None) -> bool:
        """Whether the author sends readers from this heading to another."""
        entry = self._find(heading, person)
        return bool(entry and entry.see and not entry.locators and not entry.subentries)

    def entry(self, heading: Heading) -> Entry | None:
        """The author's main entry with just this heading, in whichever index."""
        found = (self._by_levels.get((name, (heading,))) for name in self.entries)
        return next(filter(None, found), None)

    def _find(self, heading: Heading, person: Name | None) -> Entry | None:
        if not self._by_name:
            return None
        texts = [heading.text, heading.unqualified.text, *([person.direct] if person else [])]
        if entry := next(filter(None, (self._by_name.get(self._name(t)) for t in texts)), None):
            return entry
        if not person:
            return None
        namesakes = self._people[person.family]
        fitting = [entry for name, entry in namesakes if name.may_be(person)]
        if len(fitting) == 1:
            return fitting[0]
        return None if namesakes else self._by_name.get(self._name(person.surname))

    def _name(self, text: str) -> str:
        return heading_key(text, self.rules)

    def _compile(self, marks: Iterable[Mark]) -> None:
        opened: dict[tuple[str, Levels], int] = {}
        for mark in marks:
            entry, key = self._entry(mark.index, mark.levels), (mark.index, mark.levels)
            if mark.kind in (Kind.SEE, Kind.SEE_ALSO):
                references = entry.see if mark.kind is Kind.SEE else entry.see_also
                if all(reference.target != mark.target for reference in references):
                    references.append(Reference(mark.target, mark.place, by_author=True))
            elif mark.kind is Kind.CLOSE and key in opened:
                at = opened.pop(key)
                entry.locators[at] = replace(entry.locators[at], until=mark.place)
            else:
                if mark.kind is Kind.OPEN:
                    opened.setdefault(key, len(entry.locators))
                entry.locators.append(
                    Locator(mark.place, mark.length, None, mark.principal, True, mark.page_format)
                )

    def _entry(self, index: str, levels: Levels) -> Entry:
        if (entry := self._by_levels.get((index, levels))) is None:
            entry = self._by_levels[index, levels] = Entry(levels[-1])
            if len(levels) > 1:
                self._entry(index, levels[:-1]).subentries.append(entry)
            else:
                self.entries.setdefault(index, []).append(entry)
        return entry
