"""Turn topics into entries: locators, subheadings and cross-references."""

from functools import cached_property

import numpy as np

from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.composing.headings import Speller
from bbi_filter.composing.locators import Discussion, Locators
from bbi_filter.composing.references import related
from bbi_filter.composing.subheadings import MOST_UNDIVIDED, Divider, Division
from bbi_filter.composing.topics import Topic
from bbi_filter.index import SUBJECTS, Entry, Heading, Locator, Place, Reference
from bbi_filter.ranking.result import Ranking
from bbi_filter.settings import Settings

NAMES = "names"
# Repeating an entry this short costs less room than a cross-reference to it.
_SHORT_ENTRY = 1


class Drafter:
    """Adds bbi's entries to the author's."""

    def __init__(
        self, ranking: Ranking, speller: Speller, topics: list[Topic], settings: Settings
    ) -> None:
        self._candidates, self._topics, self._settings = ranking.candidates, topics, settings
        self.locators = Locators(ranking, settings, np.concatenate([t.rows for t in topics]))
        self._divider = Divider(ranking, speller, self.locators, topics)

    def add_to(self, authors: AuthorsIndex) -> None:
        drafted: dict[int, tuple[str, Entry]] = {}
        for topic in self._topics:
            name = NAMES if topic.person and self._settings.names_index else SUBJECTS
            if entry := authors.entry(topic.heading):
                self._extend(entry, topic)
            elif entry := self.entry(topic):
                authors.entries.setdefault(name, []).append(entry)
                drafted[id(topic)] = name, entry
            if entry:
                entry.terms = tuple(topic.terms)
                authors.entries[SUBJECTS] += self._signposts(topic, entry)
        for pair in related(self._candidates, self._topics) if self._settings.see_also else []:
            if all(id(topic) in drafted for topic in pair):
                one, other = (drafted[id(topic)][1] for topic in pair)
                self._see_also(one, other)
                self._see_also(other, one)

    def entry(self, topic: Topic) -> Entry | None:
        settings, locators = self._settings, self.locators
        if not (found := locators.discussions(topic.rows, [])):
            return None
        locators.embolden(found)
        divisions: list[Division] = []
        if settings.subheadings and settings.families and not topic.person:
            divisions = [d for d in self._divider.family(topic) if d.discussions]
            found = [d for d in found if d.principal or not self._repeated(d, divisions)]
        if settings.subheadings and len(found) > MOST_UNDIVIDED:
            found = self._divider.divide(topic, found, divisions)
        subentries = [Entry(d.heading, self._located(d.discussions)) for d in divisions]
        return Entry(topic.heading, self._located(found), subentries)

    def _repeated(self, discussion: Discussion, divisions: list[Division]) -> bool:
        position = self.locators.position
        here = position[discussion.row]
        return any(abs(position[d.row] - here) < 200 for v in divisions for d in v.discussions)

    def _extend(self, entry: Entry, topic: Topic) -> None:
        """Add to an entry of the author's the discussions that it lacks, up to a short list."""
        own = [locator for _, part in entry.walk() for locator in part.locators]
        avoid = [(self._position(x.place), self._position(x.until or x.place)) for x in own]
        found = sorted(self.locators.discussions(topic.rows, avoid), key=lambda d: -d.score)
        entry.locators += self._located(found[: max(MOST_UNDIVIDED - len(entry.locators), 0)])

    def _position(self, place: Place) -> int:
        words = self._candidates.words
        first, end = words.passage.searchsorted((place.passage, place.passage + 1))
        at = first + words.start[first:end].searchsorted(place.offset)
        return int(words.position[min(at, len(words) - 1)])

    def _located(self, found: list[Discussion]) -> list[Locator]:
        return sorted({x.place: x for x in map(self.locators.locator, found)}.values())

    def _signposts(self, topic: Topic, entry: Entry) -> list[Entry]:
        """The entries under a topic's other names."""
        own = [x for _, part in entry.walk() for x in part.locators if not x.by_author]
        place = own[0].place if own else self.locators.place(int(topic.rows[0]))
        if place is None:
            return []

        def see(heading: Heading) -> Entry:
            return Entry(heading, see=[Reference((_target(entry),), place)])

        short = own == entry.locators and 0 < len(own) <= _SHORT_ENTRY
        signposts = [Entry(alias, list(own)) if short else see(alias) for alias in topic.aliases]
        return signposts + ([see(topic.acronym)] if topic.acronym else [])

    def _see_also(self, entry: Entry, target: Entry) -> None:
        """Refer on, if that leads somewhere new. makeindex prints it where its page falls."""
        here, there = ([x for _, part in e.walk() for x in part.locators] for e in (entry, target))
        if {x.place.passage for x in there} - {x.place.passage for x in here}:
            entry.see_also.append(Reference((_target(target),), self.last_place))

    @cached_property
    def last_place(self) -> Place:
        rows = np.argsort(-self.locators.position, kind="stable")
        return next(filter(None, map(self.locators.place, rows.tolist())))


def _target(entry: Entry) -> Heading:
    return entry.heading if entry.heading.written else entry.heading.unqualified
