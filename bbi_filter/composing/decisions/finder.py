"""Find in the book what the author names: a topic, a phrase, or an aspect of a topic."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from bbi_filter.arrays import Ints, Keys
from bbi_filter.composing.draft import Draft
from bbi_filter.composing.subheadings import MOST_UNDIVIDED
from bbi_filter.composing.topics import Topic
from bbi_filter.index import Entry, Heading, Locator, Place
from bbi_filter.manuscript import Manuscript
from bbi_filter.terms.keys import phrase_key, stems

_LONGEST_PHRASE = 12  # words
_WORD_LENGTH = 6
_LONGEST_SILENCE = 250 * _WORD_LENGTH


@dataclass(frozen=True, order=True, slots=True)
class Mention:
    place: Place
    """Its end."""
    length: int
    row: int | None = field(default=None, compare=False)
    """Its row among the candidates, if it is one."""


class Finder:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.position = draft, ruler(draft.manuscript)
        # Review asks the same again after every change.
        self.key = functools.cache(self._key)
        self.topic = functools.cache(self._topic)
        self.mentions = functools.cache(self._mentions)
        self.entry = functools.cache(self._entry)
        self.phrase_locators = functools.cache(self._phrase_locators)
        self._spans_by_key = functools.cache(self._sorted_spans)
        self._stems_near = functools.cache(self._passage_stems)

    def _key(self, text: str) -> str:
        """Equal for the variants of a heading."""
        return " ".join(stems(text.replace(",", " "), self.draft.rules)) or text

    def topic_mentions(self, topic: Topic) -> list[Mention]:
        assert self.draft.ranking
        candidates = self.draft.ranking.candidates
        rows = topic.rows
        return self._at(candidates.first[rows], candidates.last[rows], rows.tolist())

    def locator(self, mention: Mention) -> Locator | None:
        place = self.draft.manuscript.markable_place(mention.place)
        return Locator(place, mention.length * (place == mention.place)) if place else None

    def is_about(self, place: Place, aspect: Heading) -> bool:
        """Whether the paragraph and its section's title have all the words of a subheading."""
        rules = self.draft.rules
        wanted = set(stems(aspect.text, rules)) - rules.connectives - rules.articles
        wanted.discard(rules.conjunction)
        return bool(wanted) and wanted <= self._stems_near(place.passage)

    def best_locators(self, mentions: Sequence[Mention], most: int) -> list[Locator]:
        """Without scores to go by, a stretch with many mentions is a discussion."""
        runs: list[list[Mention]] = []
        previous = -np.inf
        for mention in sorted(mentions):
            here = self.position(mention.place)
            if here - previous > _LONGEST_SILENCE:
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
        if self.draft.drafter and (topic := self.topic(name)):
            return self.draft.drafter.entry(topic)
        phrases = (phrase for phrase, forenames in _readings(name) if not forenames)
        found = next(filter(None, map(self.phrase_locators, phrases)), None)
        return Entry(name, list(found)) if found else None

    def _mentions(self, phrase: str) -> list[Mention]:
        """Every use of a phrase, whether or not bbi took it for a term."""
        if not self.draft.ranking:
            return []
        rules = self.draft.rules
        key = np.uint64(phrase_key(phrase, rules))
        found: dict[Place, Mention] = {}
        # A hyphenated word has several stems, and a word with punctuation several rows.
        most = len(stems(phrase, rules)) + sum(not (c.isalnum() or c in " -") for c in phrase)
        for count in range(min(most, _LONGEST_PHRASE), 0, -1):
            keys, firsts = self._spans_by_key(count)
            first = firsts[keys.searchsorted(key) : keys.searchsorted(key, "right")]
            found |= {m.place: m for m in self._at(first, first + count - 1, [None] * len(first))}
        return sorted(found.values())

    def _phrase_locators(self, phrase: str) -> list[Locator]:
        ranking, drafter = self.draft.ranking, self.draft.drafter
        if ranking and drafter and (terms := ranking.candidates.find(phrase)):
            rows = np.concatenate([ranking.candidates.rows(term) for term in terms])
            found = sorted(drafter.locators.discussions(rows, []), key=lambda one: -one.score)
            return sorted(map(drafter.locators.locator, found[:MOST_UNDIVIDED]))
        return self.best_locators(self.mentions(phrase), MOST_UNDIVIDED)

    def _sorted_spans(self, count: int) -> tuple[Keys, Ints]:
        """The key and first word of every span of `count` words."""
        assert self.draft.ranking
        words = self.draft.ranking.candidates.words
        first = np.arange(len(words) - count + 1)
        last = first + count - 1
        whole = (words.passage[first] == words.passage[last]) & (words.key[first] != 0)
        first = first[whole & (words.key[last] != 0)]
        keys = words.keys(first, first + count - 1)
        order = np.argsort(keys, kind="stable")
        return keys[order], first[order]

    def _at(self, first: Ints, last: Ints, rows: Sequence[int | None]) -> list[Mention]:
        assert self.draft.ranking
        words = self.draft.ranking.candidates.words
        ends = words.end[last]
        columns = words.passage[last].tolist(), ends.tolist(), (ends - words.start[first]).tolist()
        return [
            Mention(Place(passage, end), length, row)
            for passage, end, length, row in zip(*columns, rows, strict=True)
        ]

    def _passage_stems(self, number: int) -> set[str]:
        manuscript = self.draft.manuscript
        passage = manuscript.passages[number]
        text = f"{manuscript.sections[passage.section].title} {passage.text}"
        words = {word.strip(".,;:!?()[]\"'“”‘’") for word in text.replace("—", " ").split()}
        return {stem for word in words for stem in stems(word, self.draft.rules)}


def ruler(manuscript: Manuscript) -> Callable[[Place], int]:
    """About how many printed characters precede a place, listings included."""
    lengths = (len(p.text) + _WORD_LENGTH * p.unread_words for p in manuscript.passages)
    starts = [0, *accumulate(lengths)]
    return lambda place: starts[place.passage] + place.offset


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
