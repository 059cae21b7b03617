"""Turn topics into entries: locators, subheadings and cross-references."""

from dataclasses import replace
from functools import cached_property

from bbi_filter.analysis.keys import heading_key
from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.composing.locators import MOST_UNDIVIDED, Discussion, Locators
from bbi_filter.composing.references import related
from bbi_filter.composing.subheadings.choosing import LIKELY, Division, Wording, Wordings, divide
from bbi_filter.composing.subheadings.scoring import shipped_subheading_model
from bbi_filter.composing.topics import Topic, Topics, as_target
from bbi_filter.config.settings import Settings
from bbi_filter.model.index import SUBJECTS, Entry, Heading, Locator, Place, Reference
from bbi_filter.model.pagination import PAGE

# Repeating an entry this short costs less room than a cross-reference to it.
_SHORT_ENTRY = 1
_MOST_PER_MEMBER, _MOST_MEMBERS = 3, 20


class Drafter:
    """Adds bbi's entries to the author's."""

    def __init__(self, offered: Topics, topics: list[Topic], settings: Settings) -> None:
        ranking, speller = offered.ranking, offered.speller
        self._entities, self._topics, self._settings = ranking.entities, topics, settings
        self.locators = Locators(ranking, settings, [topic.rows for topic in topics])
        self._ranking, self._speller = ranking, speller

    def entries(self, authors: AuthorsIndex) -> dict[str, list[Entry]]:
        """By the name of their index: the author's entries, extended, and bbi's."""
        made: dict[str, list[Entry]] = {SUBJECTS: []}
        extended: dict[Entry, Entry] = {}
        wordings = self._wordings_of(self._topics)
        drafted: dict[Topic, Entry] = {}
        members: list[tuple[tuple[str, int], Entry]] = []
        for topic in self._topics:
            entry: Entry | None
            if own := authors.entry(topic.heading):
                entry = extended[own] = self._extended(extended.get(own, own), topic)
            else:
                entry, family = self._with_members(topic, wordings.get(topic, []))
                members += [((topic.index, term), member) for term, member in family.items()]
                if entry:
                    made.setdefault(topic.index, []).append(entry)
                    drafted[topic] = entry
            if entry:
                entry.terms = tuple(topic.terms)
                made.setdefault(topic.index, []).extend(self._signposts(topic, entry))
        if self._settings.see:
            _refer_members(members, {(t.index, t.terms[0]): entry for t, entry in drafted.items()})
        for pair in related(self._entities, self._topics) if self._settings.see_also else []:
            if all(topic in drafted and topic.index == pair[0].index for topic in pair):
                one, other = (drafted[topic] for topic in pair)
                self._see_also(one, other)
                self._see_also(other, one)
        return {
            name: [
                *(extended.get(e, e) for e in authors.entries.get(name, [])),
                *made.get(name, []),
            ]
            for name in {**authors.entries, **made}
            if name in authors.entries or made[name]
        }

    def entry(self, topic: Topic) -> Entry | None:
        return self._with_members(topic, self._wordings_of([topic]).get(topic, []))[0]

    def _wordings_of(self, topics: list[Topic]) -> dict[Topic, list[Wording]]:
        if not self._settings.subheadings:
            return {}
        return self._wordings.of([t for t in topics if len(t.rows) > 1], shipped_subheading_model())

    @cached_property
    def _wordings(self) -> Wordings:
        verbs = shipped_subheading_model().verbs
        return Wordings(self._ranking, self._speller, self._topics, verbs)

    def _with_members(
        self, topic: Topic, wordings: list[Wording]
    ) -> tuple[Entry | None, dict[int, Entry]]:
        """A topic's entry, and those of its subentries that are terms themselves."""
        settings, locators = self._settings, self.locators
        if not (found := locators.discussions(topic.rows, [])):
            return None, {}
        locators.embolden(found)
        family = self._family(wordings) if settings.families else {}
        wordings = [wording for wording in wordings if wording.term < 0]
        position = locators.position.item
        near = [position(one.row) for member in family.values() for one in member.discussions]
        found = [
            one
            for one in found
            if one.principal or all(abs(at - position(one.row)) > PAGE for at in near)
        ]
        members = {term: self._subentry(division) for term, division in family.items()}
        divisions: list[Division] = []
        if settings.subheadings and len(found) + len(members) > 1:
            taken = (entry.heading for entry in members.values())
            found, divisions = divide(topic, found, wordings, taken, locators)
        subentries = self._merged([*members.values(), *map(self._subentry, divisions)])
        return Entry(topic.heading, self._located(found), subentries), members

    def _family(self, wordings: list[Wording]) -> dict[int, Division]:
        """The longer terms that are built on a topic: "hardware" under "wallets"."""
        members = [each for each in wordings if each.term >= 0 and each.real >= LIKELY]
        family = {}
        for heading, _, _, term in members[:_MOST_MEMBERS]:
            if found := self.locators.discussions(self._entities.mentions(term), []):
                found.sort(key=lambda discussion: -discussion.score)
                family[term] = Division(heading, found[:_MOST_PER_MEMBER])
        return family

    def _subentry(self, division: Division) -> Entry:
        return Entry(division.heading, self._located(division.discussions))

    def _merged(self, subentries: list[Entry]) -> list[Entry]:
        """ "Multi-level" and "multilevel" are one subheading."""
        kept: dict[str, Entry] = {}
        for entry in subentries:
            first = kept.setdefault(
                heading_key(entry.heading.text, self._entities.words.rules), entry
            )
            if first is not entry:
                both = {x.place: x for x in first.locators + entry.locators}
                first.locators = sorted(list(both.values())[:MOST_UNDIVIDED])
        return list(kept.values())

    def _extended(self, entry: Entry, topic: Topic) -> Entry:
        """An entry of the author's with the discussions that it lacks, up to a short list."""
        own = [locator for _, part in entry.walk() for locator in part.locators]
        avoid = list(map(self._entities.words.pagination.extent, own))
        found = sorted(self.locators.discussions(topic.rows, avoid), key=lambda d: -d.score)
        added = self._located(found[: max(MOST_UNDIVIDED - len(entry.locators), 0)])
        return replace(entry, locators=entry.locators + added)

    def _located(self, found: list[Discussion]) -> list[Locator]:
        by_place = {x.place: x for x in map(self.locators.locator, found)}
        return [by_place[place] for place in sorted(by_place)]

    def _signposts(self, topic: Topic, entry: Entry) -> list[Entry]:
        """The entries under a topic's other names."""
        if not (topic.aliases or topic.acronym):
            return []
        own = [x for _, part in entry.walk() for x in part.locators if not x.by_author]
        place = own[0].place if own else self.locators.place(int(topic.rows[0]))
        if place is None:
            return []

        def see(heading: Heading) -> Entry:
            return Entry(heading, see=[Reference((as_target(entry.heading),), place)])

        short = own == entry.locators and 0 < len(own) <= _SHORT_ENTRY
        signposts = [Entry(alias, list(own)) if short else see(alias) for alias in topic.aliases]
        return signposts + ([see(topic.acronym)] if topic.acronym else [])

    def _see_also(self, entry: Entry, target: Entry) -> None:
        """Refer on, if that leads somewhere new. makeindex prints it where its page falls."""
        here, there = ([x for _, part in e.walk() for x in part.locators] for e in (entry, target))
        if {x.place.passage for x in there} - {x.place.passage for x in here}:
            entry.see_also.append(Reference((as_target(target.heading),), self.last_place))

    @cached_property
    def last_place(self) -> Place:
        return next(filter(None, map(self.locators.place, self._entities.by_last[::-1])))


def _refer_members(
    members: list[tuple[tuple[str, int], Entry]], entries: dict[tuple[str, int], Entry]
) -> None:
    """A subheading that is a long entry of its own, in the same index, sends the reader there."""
    referring = [
        (member, target)
        for term, member in members
        if (target := entries.get(term)) and target.locators
        if sum(len(part.locators) for _, part in target.walk()) > _SHORT_ENTRY
    ]
    for member, target in referring:
        member.see = [Reference((as_target(target.heading),), member.locators[0].place)]
        member.locators = []
