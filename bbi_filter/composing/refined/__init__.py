"""Put a language model's entries in place of bbi's, wherever it has read the book as it is now."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.scope import indexable
from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.composing.decisions.finder import Finder
from bbi_filter.composing.draft import Draft
from bbi_filter.composing.refined.entries import EntryMaker, locators_of
from bbi_filter.composing.refined.lines import Findings, Posting, Spellings, Subject, unglossed
from bbi_filter.composing.topics import Topic, as_target
from bbi_filter.config.indexes import Contents, index_for
from bbi_filter.config.refined import load_refined
from bbi_filter.config.section_names import left_out
from bbi_filter.model.index import SUBJECTS, Entry, Heading, Index, Reference, Style
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.model.names import Name

_MOST_SIGNPOSTS = 0.06
"""The share of the main headings that see entries may take from entries with locators."""
_WEIGHT_OF_SUPPORT = 0.4
"""Beside the model's rating, more locators and bbi's own choice do little more than break ties."""
_CONTENTS: dict[str, Contents] = {
    "person": "people",
    "place": "places",
    "organization": "organizations",
}


@dataclass(eq=False)
class _Candidate:
    heading: Heading
    index: str
    topic: Topic | None
    lines: list[Posting] = field(default_factory=list)
    score: float = 0
    """Above 0 if the model kept it."""
    unread: bool = False
    """Whether it has locators of bbi's own, in passages that the model has not read."""


def refiner(path: Path, manuscript: Manuscript, rules: Rules) -> Callable[[Draft], Draft]:
    reading = Findings(load_refined(path), manuscript, rules)
    return lambda draft: _Refiner(draft, reading).refined() if reading.covered else draft


class _Refiner:
    def __init__(self, draft: Draft, reading: Findings) -> None:
        self._draft, self._reading, self._finder = draft, reading, Finder(draft)
        self._authors = AuthorsIndex(draft.manuscript.marks, draft.rules)
        self._unwanted = left_out(draft.manuscript, draft.settings.decisions)
        self._same = Spellings(draft.rules)
        self._candidates: dict[str, _Candidate] = {}
        self._named: dict[str, _Candidate] = {}
        """By every heading that each has had."""
        self._by_term: dict[int, _Candidate] = {}
        self._chosen = {topic.terms[0]: topic for topic in draft.chosen}
        self._drafted = {
            entry.heading.text: (name, entry)
            for name, entries in draft.index.entries.items()
            for entry in entries
        }

    def refined(self) -> Draft:
        draft = self._draft
        for text, subject in self._reading.edited.items():
            self._add_subject(text, subject)
        self._add_unread()
        entries = {name: list(mains) for name, mains in self._authors.entries.items()}
        maker = EntryMaker(draft, self._finder.pagination)
        made: dict[_Candidate, Entry] = {}
        fitted = list(map(self._fitted, draft.sizes))
        chosen = [one for some, _ in fitted for one in some]
        for one in chosen:
            if entry := self._authors.entry(one.heading):
                maker.extend(entry, one.lines)
            else:
                entry = maker.entry(one.heading, one.lines)
                entries.setdefault(one.index, []).append(entry)
            entry.terms = tuple(one.topic.terms) if one.topic else ()
            made[one] = entry
        for text, target in (pair for _, signposts in fitted for pair in signposts.items()):
            place = target.lines[0].locator.place
            see = Reference((as_target(target.heading),), place)
            entries.setdefault(target.index, []).append(Entry(Heading.of(text), see=[see]))
        if draft.settings.see_also:
            self._refer_on(made)
        topics = [replace(x.topic, heading=x.heading, index=x.index) for x in chosen if x.topic]
        index = Index(entries, draft.language)
        return replace(draft, chosen=topics, index=index, refined=self._reading.covered)

    def _add_subject(self, text: str, subject: Subject) -> None:
        draft, drafted = self._draft, self._drafted.get(text)
        lines = [line for line in subject.lines if line.locator.place.passage not in self._unwanted]
        heading = drafted[1].heading if drafted else self._reading.as_in_book(text, subject)
        person = Name.parse(text, draft.rules.titles) if subject.kind == "person" else None
        if not lines or self._authors.redirects(heading, person):
            return
        topic = self._topic(heading, subject)
        agreed = bool(drafted or (topic and topic.terms[0] in self._chosen))
        index = self._index_for(heading, subject, topic)
        one = self._candidate(self._authors.spelling(heading, person) or heading, index, topic)
        self._named[self._same(text)] = one
        for former in subject.former:
            self._named.setdefault(self._same(former), one)
        one.lines += lines
        if not subject.dropped:
            support = _WEIGHT_OF_SUPPORT * (math.log(len(one.lines)) + agreed)
            one.score = max(one.score, subject.rating + support)

    def _topic(self, heading: Heading, subject: Subject) -> Topic | None:
        """bbi's topic for the same thing, by whose heading the author's decisions may name it."""
        names = [heading, *map(Heading.of, sorted(subject.former))]
        if topic := next(filter(None, map(self._finder.topic, names)), None):
            return topic
        surname = unglossed(heading.text)
        if subject.kind == "person" and self._surnames[surname] == 1:
            topic = self._finder.topic(Heading.of(surname))
        return topic if topic and not (topic.person and topic.person.given) else None

    @cached_property
    def _surnames(self) -> Counter[str]:
        return Counter(map(unglossed, self._reading.edited))

    def _candidate(self, heading: Heading, index: str, topic: Topic | None) -> _Candidate:
        """Of two headings that seem to be one topic, only the first answers to its other names."""
        if topic and topic.terms[0] in self._by_term:
            topic = None
        name = self._same(heading.text)
        one = self._candidates.setdefault(name, _Candidate(heading, index, topic))
        self._named.setdefault(name, one)
        if one.topic:
            self._by_term.setdefault(one.topic.terms[0], one)
        return one

    def _add_unread(self) -> None:
        """bbi's own locators stand where the text is new, or where the model failed."""
        for term, topic in self._chosen.items():
            if topic.heading.text not in self._drafted:
                continue
            index, entry = self._drafted[topic.heading.text]
            lines = [
                Posting(levels[1].text if levels[1:] else "", locator, 2 + locator.principal)
                for levels, part in entry.walk()
                for locator in part.locators
                if not locator.by_author and locator.place.passage not in self._reading.covered
            ]
            if lines:
                one = self._named.get(self._same(topic.heading.text)) or self._by_term.get(term)
                one = one or self._candidate(entry.heading, index, topic)
                one.lines += lines
                one.unread = True

    def _fitted(self, owner: str) -> tuple[list[_Candidate], dict[str, _Candidate]]:
        """The entries that one size has room for, and the see entries that lead to them."""
        draft, authors = self._draft, self._authors
        candidates = [one for one in self._candidates.values() if self._owner(one) == owner]
        marked = [one for one in candidates if authors.entry(one.heading)]
        free = [one for one in candidates if not authors.entry(one.heading)]
        is_set = bool(draft.settings.index_specs[owner].size)
        room = max(draft.sizes[owner] - len(authors.entries.get(owner, ())), 0)
        if not (is_set or draft.sizes[owner]):
            room = len(free) + len(self._reading.references)
        kept = sorted((one for one in free if one.score), key=lambda one: -one.score)
        own = [one for one in free if one.unread and not one.score]
        # What the model dropped comes back only to fill a size that the author has set.
        best = [*own[: round(room * self._unread_share)], *kept, *own, *free * is_set]
        ranked = list(dict.fromkeys(best))[:room]
        most = max(round(_MOST_SIGNPOSTS * room), room - len(ranked))
        sure = {*marked, *ranked[: room - most]}
        signposts = {
            text: target
            for text, source, target in self._references()
            if draft.settings.see and not source and target in sure
            if not authors.spelling(Heading.of(text))
        }
        signposts = dict(list(signposts.items())[:most])
        return [*marked, *ranked[: room - len(signposts)]], signposts

    def _owner(self, one: _Candidate) -> str:
        return one.index if one.index in self._draft.sizes else SUBJECTS

    def _index_for(self, heading: Heading, subject: Subject, topic: Topic | None) -> str:
        specs = self._draft.settings.index_specs
        if heading.pieces[0].style is Style.CODE:
            return index_for("code", specs) or SUBJECTS
        if subject.kind == "name" and topic and topic.index == index_for("works", specs):
            return topic.index
        return index_for(_CONTENTS.get(subject.kind, "subjects"), specs) or SUBJECTS

    @cached_property
    def _unread_share(self) -> float:
        manuscript = self._draft.manuscript
        numbers = set(indexable(manuscript, self._draft.rules)) - self._unwanted
        sizes = {number: len(manuscript.passages[number].text) for number in numbers}
        unread = sum(sizes[number] for number in numbers - self._reading.covered)
        return unread / max(sum(sizes.values()), 1)

    def _references(self) -> Iterator[tuple[str, _Candidate | None, _Candidate]]:
        """Each one's heading, the entry of that name if there is one, and its target."""
        pairs = [
            (see.heading, self._named.get(self._same(see.target)))
            for see in self._reading.references
        ]
        for topic in self._draft.chosen:
            if (one := self._by_term.get(topic.terms[0])) and one.unread:
                pairs += [(other.text, one) for other in topic.headings[1:]]
        for text, target in pairs:
            if target:
                yield self._same(text), self._candidates.get(self._same(text)), target

    def _refer_on(self, made: dict[_Candidate, Entry]) -> None:
        """makeindex prints a see also where its page falls, so it has to follow every locator."""
        found = {one: locators_of(entry) for one, entry in made.items()}
        places = [line.locator.place for one in made for line in one.lines]
        targets: dict[_Candidate, list[_Candidate]] = defaultdict(list)
        for _, source, target in self._references():
            if source in made and target in made and target not in targets[source]:
                here, there = ({x.place.passage for x in found[one]} for one in (source, target))
                targets[source] += [target] * bool(there - here and source.index == target.index)
        last = max(places, default=None)
        for source, others in targets.items():
            if last and not made[source].see_also:
                made[source].see_also = [Reference((as_target(o.heading),), last) for o in others]
