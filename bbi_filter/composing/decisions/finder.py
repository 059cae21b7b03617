"""Find in the book what the author names: a topic, a phrase, or an aspect of a topic."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bbi_filter.analysis.arrays import Ints
from bbi_filter.analysis.keys import heading_key, lemmas
from bbi_filter.analysis.scope import indexable
from bbi_filter.composing.decisions.searching import Search
from bbi_filter.composing.draft import Draft
from bbi_filter.composing.locators import LONGEST_SILENCE
from bbi_filter.composing.subheadings import MOST_UNDIVIDED
from bbi_filter.composing.topics import Topic
from bbi_filter.config.heading_names import parse_name, plain_name
from bbi_filter.config.section_names import left_out, nearest_place
from bbi_filter.model.index import Entry, Heading, Locator, Place, Style
from bbi_filter.model.manuscript import VERBATIM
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
        # Review asks the same again after every change.
        self.key = functools.cache(functools.partial(heading_key, rules=draft.rules))
        self.topic = functools.cache(self._topic)
        self.mentions = functools.cache(self._mentions)
        self.entry = functools.cache(self._entry)
        self.phrase_locators = functools.cache(self._phrase_locators)
        self._lemmas_near = functools.cache(self._passage_lemmas)

    def topic_mentions(self, topic: Topic) -> list[Mention]:
        assert self.draft.ranking
        candidates = self.draft.ranking.candidates
        rows = topic.rows
        return self._at(candidates.first[rows], candidates.last[rows], rows.tolist())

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
        best = sorted(runs, key=len, reverse=True)[:most]
        return sorted(filter(None, (self.locator(run[0]) for run in best)))

    def _topic(self, name: Heading) -> Topic | None:
        """The topic that a heading stands for, be it inverted, qualified or in another number."""
        if not (self.draft.ranking and self.draft.offered):
            return None
        for phrase, forenames in _readings(name):
            terms = self.draft.ranking.candidates.find(phrase)
            topics = [topic for term in terms for topic in self.draft.offered.of(term)]
            if forenames:
                topics = [t for t in topics if t.person and _may_be(t.heading, phrase, forenames)]
            if topics:
                capital = name.text[:1].isupper()
                return max(topics, key=lambda t: (t.heading == name, t.person == capital))
        return None

    def _entry(self, name: Heading) -> Entry | None:
        drafter, topic = self.draft.drafter, self.topic(name)
        if drafter and topic and (entry := drafter.entry(topic)):
            return entry
        found = self.best_locators(self._verbatim_mentions(name), MOST_UNDIVIDED)
        phrases = (phrase for phrase, forenames in _readings(name) if not forenames)
        found = found or next(filter(None, map(self.phrase_locators, phrases)), [])
        return Entry(name, list(found)) if found else None

    def _mentions(self, phrase: str) -> list[Mention]:
        """Every use of a phrase, whether or not bbi took it for a term."""
        passages = self.draft.manuscript.passages
        found = [*self._search.find(phrase)] or self._search.find(plain_name(parse_name(phrase)))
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
        if ranking and drafter and (terms := ranking.candidates.find(phrase)):
            rows = np.concatenate([ranking.candidates.rows(term) for term in terms])
            if found := sorted(drafter.locators.discussions(rows, []), key=lambda one: -one.score):
                return sorted(map(drafter.locators.locator, found[:MOST_UNDIVIDED]))
        return self.best_locators(self.mentions(phrase), MOST_UNDIVIDED)

    @functools.cached_property
    def _search(self) -> Search:
        manuscript, rules = self.draft.manuscript, self.draft.rules
        unwanted = left_out(manuscript, self.draft.settings.decisions)
        numbers = (number for number in indexable(manuscript, rules) if number not in unwanted)
        return Search({number: manuscript.passages[number].text for number in numbers}, rules)

    def _at(self, first: Ints, last: Ints, rows: Sequence[int | None]) -> list[Mention]:
        assert self.draft.ranking
        words = self.draft.ranking.candidates.words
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


def _readings(name: Heading) -> Iterator[tuple[str, str]]:
    """What to look for in the text, and the forenames if that is a surname."""
    bare = name.unqualified.text
    head, comma, rest = bare.partition(", ")
    yield name.text, ""
    yield bare, ""
    if comma:
        yield head, rest
        yield f"{rest} {head}", ""
    elif " " in bare and bare[:1].isupper():
        forenames, _, surname = bare.rpartition(" ")
        yield surname, forenames


def _may_be(person: Heading, surname: str, forenames: str) -> bool:
    """ "J. Harrison" may be John Harrison, and James Harrison may not."""
    known = person.unqualified.text.replace(surname, "").replace(",", "").split()
    given = forenames.replace(",", "").split()
    for one, other in zip(known, given, strict=False):
        short, long = sorted((one.rstrip("."), other.rstrip(".")), key=len)
        if not long.startswith(short):
            return False
    return forenames[:1].isupper()
