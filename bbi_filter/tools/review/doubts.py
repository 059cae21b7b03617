"""The entries of a draft that most need the author's eye, each with the likely mend."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bbi_filter.composing.decisions import Decided, Decider
from bbi_filter.composing.decisions.finder import Mention
from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.composing.locators import MOST_UNDIVIDED
from bbi_filter.composing.topics import Topic
from bbi_filter.config.heading_names import parse_name
from bbi_filter.entities.names import DOUBTFUL
from bbi_filter.model.index import Entry, Heading, Locator, Place
from bbi_filter.model.names import Name, is_initials
from bbi_filter.tools.check.twins import name_remarks, word_remarks

# A short form is doubted below this probability that it means its bearer.
_SURE = 0.7
_WEAK_SHARE = 0.15
_DIVIDE = "It has too many locators. To divide them, select passages and give them to a subheading."
_SETTLING = ("add", "remove", "rename", "merge", "under", "see")

PEOPLE, TWINS, NAMES, WEAK, LONG = _KINDS = (
    "People to tell apart",
    "Likely twins",
    "Names to complete",
    "Weak lines",
    "Long lists",
)


class Doubt(NamedTuple):
    kind: str
    heading: Heading
    question: str
    twin: Heading | None = None
    unsure: frozenset[Place] = frozenset()
    """The locators that the mend would drop."""


class Doubts:
    """They come from the draft alone, and decisions settle them, so progress needs no record."""

    def __init__(self, decider: Decider) -> None:
        self.decider, self._draft = decider, decider.draft
        topics = {topic.heading: topic for topic in self._draft.chosen}
        mains = [entry for entries in self._draft.index.entries.values() for entry in entries]
        self._mains = [entry for entry in mains if entry.locators or entry.subentries]
        self._topics = {
            entry: topics[entry.heading]
            for entry in self._mains
            if entry.heading in topics
            and not any(x.by_author for _, part in entry.walk() for x in part.locators)
        }
        self._first: dict[Heading, Doubt] = {}
        for find in (self._twins, self._people, self._names, self._weak, self._long):
            for doubt in find() if self._topics else ():
                self._first.setdefault(doubt.heading, doubt)

    def __len__(self) -> int:
        return len(self._first)

    def open(self, decided: Decided) -> list[tuple[Doubt, Node]]:
        """Those whose entry is in the index, and has had no decision on its heading."""
        tree, settings = decided.tree, decided.settings
        names = [decision.key for decision in settings.decisions.of(*_SETTLING)]
        names += [person.glossed(name) for name, person in settings.cast.items()]
        settled = {tree.find(parse_name(name), other_names=False) for name in names}
        waiting = set(decided.nodes.values()) - settled
        pairs = ((doubt, tree.exact((heading,))) for heading, doubt in self._first.items())
        found = [(doubt, node) for doubt, node in pairs if node and node in waiting]
        found = [(d, n) for d, n in found if d.kind != LONG or len(n.locators) > MOST_UNDIVIDED]
        return sorted(found, key=lambda pair: _KINDS.index(pair[0].kind))

    def unassigned(self, topic: Topic) -> list[Mention]:
        """Uses of a person's name that bbi gave to no one, since it could not tell who is meant."""
        if not (topic.person and self._draft.ranking):
            return []
        entities = self._draft.ranking.entities
        words, names = entities.words, entities.names
        at = np.flatnonzero(names.bearer == DOUBTFUL)
        at = at[words.key[at] == words.key[entities.last[entities.exemplar[topic.terms[0]]]]]
        ends, lengths = words.end[at].tolist(), (words.end[at] - words.start[at]).tolist()
        return list(map(Mention, map(Place, words.passage[at].tolist(), ends), lengths))

    def _families(self) -> list[list[Entry]]:
        """People who share a surname, the most mentioned first."""
        families = defaultdict(list)
        for entry, topic in sorted(self._topics.items(), key=lambda pair: -len(pair[1].rows)):
            if topic.person:
                families[topic.person.family].append(entry)
        return [family for family in families.values() if len(family) > 1]

    def _people(self) -> Iterator[Doubt]:
        for family in self._families():
            for entry in family:
                if unsure := self._unsure(entry):
                    others = "” or “".join(e.heading.text for e in family[:4] if e is not entry)
                    question = f"Some locators give only part of the name, and may mean “{others}”."
                    yield Doubt(PEOPLE, entry.heading, question, unsure=unsure)

    def _unsure(self, entry: Entry) -> frozenset[Place]:
        assert self._draft.ranking and self._draft.drafter
        entities, rows = self._draft.ranking.entities, self._topics[entry].rows
        rows = rows[
            entities.is_short[rows] & (entities.names.certainty[entities.last[rows]] < _SURE)
        ]
        places = set(map(self._draft.drafter.locators.place, rows.tolist()))
        return frozenset(x.place for _, e in entry.walk() for x in e.locators if x.place in places)

    def _twins(self) -> Iterator[Doubt]:
        rules, topics = self._draft.rules, self._topics
        remarks = (*name_remarks(self._mains, rules), *word_remarks(self._mains, rules))
        pairs = [(entry, twin) for entry, _, _, twin in remarks if twin and entry in topics]
        pairs += [
            (rarer, usual)
            for family in self._families()
            for usual, rarer in combinations(family, 2)
            if _is_misprint(topics[rarer].person, topics[usual].person)
        ]
        for entry, twin in pairs:
            question = f"It may be the same as “{twin.heading.text}”."
            yield Doubt(TWINS, entry.heading, question, twin.heading)

    def _names(self) -> Iterator[Doubt]:
        for entry, _, said, twin in name_remarks(self._mains, self._draft.rules):
            if not twin and entry in self._topics:
                yield Doubt(NAMES, entry.heading, f"It {said}")
        for entry, topic in self._topics.items():
            if topic.person and not topic.person.forenames and " " not in topic.person.surname:
                yield Doubt(NAMES, entry.heading, "bbi found no forename for this person.")

    def _weak(self) -> Iterator[Doubt]:
        ranking = self._draft.ranking
        assert ranking
        scores = {e: ranking.scores[topic.terms].max() for e, topic in self._topics.items()}
        for entry in sorted(scores, key=scores.__getitem__)[: round(_WEAK_SHARE * len(scores))]:
            yield Doubt(
                WEAK, entry.heading, "It only just made the index. Would a reader look it up?"
            )

    def _long(self) -> Iterator[Doubt]:
        for entry in sorted(self._topics, key=lambda entry: -len(entry.locators)):
            if len(entry.locators) > MOST_UNDIVIDED:
                yield Doubt(LONG, entry.heading, _DIVIDE, unsure=self._weakest(entry))

    def _weakest(self, entry: Entry) -> frozenset[Place]:
        assert self._draft.drafter
        found = self._draft.drafter.locators
        scores = {found.place(row): found.scores[row] for row in self._topics[entry].rows.tolist()}

        def worth(locator: Locator) -> tuple[bool, bool, float]:
            return locator.principal, bool(locator.until), scores.get(locator.place, 0)

        return frozenset(x.place for x in sorted(entry.locators, key=worth)[:-MOST_UNDIVIDED])


def _is_misprint(one: Name | None, other: Name | None) -> bool:
    """Whether two sets of initials differ only in their order, or in one letter of several."""
    if not (one and other and len(one.given) == len(other.given) > 1):
        return False
    swapped = sorted(one.given) == sorted(other.given)
    close = sum(a != b for a, b in zip(one.given, other.given, strict=True)) == 1
    return all(map(is_initials, one.given + other.given)) and (swapped or close)
