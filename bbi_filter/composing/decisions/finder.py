"""Find in the book what the author names: a topic, a phrase, or an aspect of a topic."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from bbi_filter.analysis.arrays import Ints
from bbi_filter.analysis.keys import heading_key, lemmas, told_apart
from bbi_filter.analysis.scope import indexable
from bbi_filter.composing.decisions.searching import Search
from bbi_filter.composing.draft import Draft
from bbi_filter.composing.locators import LONGEST_SILENCE, MOST_UNDIVIDED
from bbi_filter.composing.topics import Topic
from bbi_filter.config.heading_names import parse_name, plain_name
from bbi_filter.config.section_names import left_out, nearest_place
from bbi_filter.entities.name_model import Sex
from bbi_filter.model.index import Entry, Heading, Locator, Place, Style
from bbi_filter.model.manuscript import VERBATIM
from bbi_filter.model.names import Name, folded
from bbi_filter.model.pagination import Pagination

_CAPITALS = re.compile(r"\b[A-Z]{2,}")
_LAST_SIGNS = re.compile(r"(?<=\w)\W+$")


@dataclass(frozen=True, order=True, slots=True)
class Mention:
    place: Place
    """Its end."""
    length: int
    row: int | None = field(default=None, compare=False)
    """Its row among the candidates, if it is one."""


class Finder:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.pagination = draft, Pagination(draft.manuscript)
        self.cast_headings = {person.glossed(key) for key, person in draft.settings.cast.items()}
        # Review asks the same again after every change.
        self.key = functools.cache(functools.partial(heading_key, rules=draft.rules))
        self.topic = functools.cache(self._topic)
        self.mentions = functools.cache(self._mentions)
        self.entry = functools.cache(self._entry)
        self.phrase_locators = functools.cache(self._phrase_locators)
        self._lemmas_near = functools.cache(self._passage_lemmas)

    def topic_mentions(self, topic: Topic) -> list[Mention]:
        assert self.draft.ranking
        entities = self.draft.ranking.entities
        rows = topic.rows
        return self._at(entities.first[rows], entities.last[rows], rows.tolist())

    def locator(self, mention: Mention) -> Locator | None:
        place = nearest_place(self.draft.manuscript, mention.place)
        return Locator(place, mention.length * (place == mention.place)) if place else None

    def is_about(self, place: Place, aspect: Heading) -> bool:
        """Whether the paragraph and its section's title have all the words of a subheading."""
        rules = self.draft.rules
        wanted = set(lemmas(aspect.text, rules)) - rules.connectives - rules.articles
        wanted.discard(rules.conjunction)
        return bool(wanted) and wanted <= self._lemmas_near(place.passage)

    def best_locators(self, mentions: Sequence[Mention], most: int) -> list[Locator]:
        """Without scores to go by, a stretch with many mentions is a discussion."""
        runs: list[list[Mention]] = []
        previous = -np.inf
        for mention in sorted(mentions):
            here = self.pagination.position(mention.place)
            if here - previous > LONGEST_SILENCE:
                runs.append([])
            runs[-1].append(mention)
            previous = here
        best = sorted(runs, key=len, reverse=True)
        firsts = (next(filter(None, map(self.locator, run)), None) for run in best)
        return sorted(islice(filter(None, firsts), most))

    def _topic(self, name: Heading) -> Topic | None:
        """The topic that a heading stands for, be it inverted, qualified or in another number."""
        if not (offered := self.draft.offered):
            return None
        entities, rules = offered.ranking.entities, self.draft.rules
        bare = name.unqualified.text
        person = Name.parse(bare, rules.titles)
        typed = [person] if person else Name.readings(bare, rules.titles)
        phrases = dict.fromkeys([*_phrases(name), *(each.surname for each in typed)])
        members = {topic.terms[0]: topic for topic in self._cast}
        terms = {phrase: entities.find(phrase) for phrase in phrases}
        found = {p: [members.get(term) or offered.of(term) for term in terms[p]] for p in phrases}
        # The book's usual surname for one of the cast may not be the typed one.
        topics = [*chain(*found.values()), *self._cast]
        if same := [topic for topic in topics if topic.heading.text == name.text]:
            return same[0]
        # A maiden or pen name, as the cast spells it, is the heading of a see reference.
        refers = any(name.text in each.other_names for each in self.draft.settings.cast.values())
        others = {topic for topic in self._cast if refers or self._is_not(name, topic)}
        found = {p: [topic for topic in found[p] if topic not in others] for p in phrases}
        topics = [topic for topic in topics if topic not in others]
        if typed and (someone := self._person(typed, topics)):
            return someone
        for phrase in _phrases(name):
            people = [topic for topic in found[phrase] if topic.person]
            things = [topic for topic in found[phrase] if not topic.person]
            things.sort(
                key=lambda t: (told_apart(t.heading, name), _capital(t.heading) != _capital(name))
            )
            # A bare surname names a person only if the book has no other of that name.
            if len(people) == 1 and _capital(name) and not any(_capital(t.heading) for t in things):
                return people[0]
            if things:
                return things[0]
        return None

    def _person(self, typed: list[Name], topics: list[Topic]) -> Topic | None:
        """John Tarn is never taken for John Paul Tarn, but "J. Tarn" is for the one who fits."""
        assert self.draft.offered
        entities, rules = self.draft.offered.ranking.entities, self.draft.rules
        people = {
            t: entities.names.bearers[entities.bearer[t.terms[0]]] for t in topics if t.person
        }
        for name in typed:
            # Mrs. Robert Finch is not her husband.
            wife = folded(name.title) in rules.female_titles
            able = {t: each for t, each in people.items() if not (wife and each.sex is Sex.MALE)}
            named = [topic for topic, each in able.items() if each.answers_to(name, rules)]
            fitting = [t for t in able if t.person and name.differs_by_initials(t.person)]
            # "J. P. Weir" is John Paul rather than John.
            full = [t for t in fitting if t.person and len(t.person.given) >= len(name.given)]
            if len(found := named or full or fitting) == 1:
                return found[0]
        return None

    @functools.cached_property
    def _cast(self) -> list[Topic]:
        """Those of the author's cast whom the book names."""
        if not (self.draft.settings.cast and (offered := self.draft.offered)):
            return []
        entities = offered.ranking.entities
        members = [n for n, bearer in enumerate(entities.names.bearers) if bearer.heading]
        terms = np.flatnonzero(np.isin(entities.bearer, members)).tolist()
        return list(dict.fromkeys(map(offered.of, terms)))

    def _is_not(self, name: Heading, member: Topic) -> bool:
        """Whether the author sets a name apart from one of the cast: as a member, or by a gloss."""
        glossed = all(each.unqualified != each for each in (name, member.heading))
        return glossed or name.text in self.cast_headings

    def members_at(self, mention: Mention) -> list[Topic]:
        """Those of the cast whose names overlap these words."""
        passage, end = mention.place
        return [
            topic
            for topic, other in self._cast_mentions.get(passage, ())
            if end - mention.length < other.place.offset and other.place.offset - other.length < end
        ]

    @functools.cached_property
    def _cast_mentions(self) -> dict[int, list[tuple[Topic, Mention]]]:
        found = defaultdict(list)
        for topic in self._cast:
            for mention in self.topic_mentions(topic):
                found[mention.place.passage].append((topic, mention))
        return found

    def _entry(self, name: Heading) -> Entry | None:
        drafter, topic = self.draft.drafter, self.topic(name)
        if drafter and topic and (entry := drafter.entry(topic)):
            return entry
        if self._names_a_stranger(name):
            return None
        phrases = _phrases(name) if self._cast else []
        mentions = {mention for phrase in phrases for mention in self.mentions(phrase)}
        if taken := {m for m in mentions if any(self._is_not(name, t) for t in self.members_at(m))}:
            found = self.best_locators(list(mentions - taken), MOST_UNDIVIDED)
            return Entry(name, found) if found else None
        found = self.best_locators(self._verbatim_mentions(name), MOST_UNDIVIDED)
        found = found or next(filter(None, map(self.phrase_locators, _phrases(name))), [])
        return Entry(name, list(found)) if found else None

    def _names_a_stranger(self, heading: Heading) -> bool:
        """ "Paul Tarn" is in the text of "John Paul Tarn", but that is another man's name."""
        name = Name.parse(heading.unqualified.text, self.draft.rules.titles)
        if not (name and self.draft.ranking):
            return False
        entities = self.draft.ranking.entities
        people = filter(None, map(entities.person, entities.find(name.surname)))
        return any(other.direct.endswith(f" {name.direct}") for other in people)

    def _mentions(self, phrase: str) -> list[Mention]:
        """Every use of a phrase, whether or not bbi took it for a term."""
        passages = self.draft.manuscript.passages
        found = [*self.search.find(phrase)] or self.search.find(plain_name(parse_name(phrase)))
        texts = {each: passages[each.passage].text[each.start : each.end] for each in found}
        # "IT" is not "it", in a book that has both.
        capitals = _CAPITALS.findall(phrase)
        alike = [each for each, text in texts.items() if all(word in text for word in capitals)]
        mentions = []
        for each in alike or texts:
            end = Place(each.passage, each.end)
            if self.draft.manuscript.markable_place(end) != end:  # as after a closing quote
                end = Place(each.passage, each.start + len(_LAST_SIGNS.sub("", texts[each])))
            mentions.append(Mention(end, end.offset - each.start))
        return mentions

    def _verbatim_mentions(self, name: Heading) -> list[Mention]:
        """Those that are code or maths in the book too, and in the same case: $a$ is not "a"."""
        wanted = [piece.text for piece in name.pieces if piece.style in (Style.CODE, Style.MATH)]

        def alike(mention: Mention) -> bool:
            passage, end = self.draft.manuscript.passages[mention.place.passage], mention.place[1]
            runs = passage.runs_between(end - mention.length, end)
            text = "".join(passage.text[run.start : run.end] for run in runs if run.role & VERBATIM)
            return all(part.replace(" ", "") in text.replace(" ", "") for part in wanted)

        return list(filter(alike, self.mentions(name.unqualified.text))) if wanted else []

    def _phrase_locators(self, phrase: str) -> list[Locator]:
        ranking, drafter = self.draft.ranking, self.draft.drafter
        if ranking and drafter and (terms := ranking.entities.find(phrase)):
            rows = np.concatenate([ranking.entities.rows(term) for term in terms])
            if found := sorted(drafter.locators.discussions(rows, []), key=lambda one: -one.score):
                return sorted(map(drafter.locators.locator, found[:MOST_UNDIVIDED]))
        return self.best_locators(self.mentions(phrase), MOST_UNDIVIDED)

    @functools.cached_property
    def search(self) -> Search:
        manuscript, rules = self.draft.manuscript, self.draft.rules
        unwanted = left_out(manuscript, self.draft.settings.decisions)
        numbers = (number for number in indexable(manuscript, rules) if number not in unwanted)
        return Search({number: manuscript.passages[number].text for number in numbers}, rules)

    def _at(self, first: Ints, last: Ints, rows: Sequence[int | None]) -> list[Mention]:
        assert self.draft.ranking
        words = self.draft.ranking.entities.words
        ends = words.end[last]
        columns = words.passage[last].tolist(), ends.tolist(), (ends - words.start[first]).tolist()
        return [
            Mention(Place(passage, end), length, row)
            for passage, end, length, row in zip(*columns, rows, strict=True)
        ]

    def _passage_lemmas(self, number: int) -> set[str]:
        manuscript = self.draft.manuscript
        passage = manuscript.passages[number]
        text = f"{manuscript.sections[passage.section].title} {passage.text}"
        words = {word.strip(".,;:!?()[]\"'“”‘’") for word in text.replace("—", " ").split()}
        return {lemma for word in words for lemma in lemmas(word, self.draft.rules)}


def whole_phrases(heading: Heading, subheading: Heading) -> tuple[str, str]:
    """How the book might spell a subheading together with its heading."""
    main = heading.unqualified.text
    return f"{subheading.text} {main}", f"{main} {subheading.text}"


def _phrases(name: Heading) -> list[str]:
    """How the text may spell a heading."""
    bare = name.unqualified.text
    head, comma, rest = bare.partition(", ")
    return [name.text, bare, *[f"{rest} {head}"] * bool(comma)]


def _capital(heading: Heading) -> bool:
    return heading.text[:1].isupper()
