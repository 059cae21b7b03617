"""A book's real index, by the people and things that its main headings name."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.lexicon import PEOPLE, PLACES, shipped_lexicon
from bbi_filter.analysis.words import Words
from bbi_filter.config.settings import Settings
from bbi_filter.entities.name_model import Sex
from bbi_filter.model.names import PARTICLES, Name, folded, is_initials
from bbi_filter.pipeline import read_words
from bbi_filter.tools.evaluate.headings import before_qualifier
from bbi_filter.tools.evaluate.scores import NEAR_WORDS, Scorer
from training.corpus import CorpusBook

# An index with so many people has tried to list all that matter.
_FULL_SHARE_OF_PEOPLE = 0.15


@dataclass(frozen=True, eq=False)
class RealEntry:
    head: str
    """What stands before the first comma or bracket."""
    direct: str
    """As the text would have it: "New York" for "York, New"."""
    person: Name | None
    stretches: Ints
    """A row for each locator, with its first and last position."""

    def points_to(self, position: Ints) -> Flags:
        first, last = self.stretches.T
        at = (first - NEAR_WORDS).searchsorted(position, "right")
        reach = np.append(-1, np.maximum.accumulate(last + NEAR_WORDS))
        near: Flags = position <= reach[at]
        return near

    def starts_at(self, position: Ints) -> Flags:
        return replace(self, stretches=self.stretches[:, [0, 0]]).points_to(position)


class RealIndex:
    def __init__(self, words: Words) -> None:
        self._words = words
        marks = words.manuscript.marks
        stretches = Scorer(words.manuscript, words.rules).stretches(marks, str.strip)
        self.entries = [
            self._entry(text, np.array(stretches.get(text, []), np.int64).reshape(-1, 2))
            for text in dict.fromkeys(mark.levels[0].text.strip() for mark in marks)
        ]
        self._direct: dict[str, list[RealEntry]] = defaultdict(list)
        self._by_head: dict[str, list[RealEntry]] = defaultdict(list)
        self._by_first: dict[str, list[RealEntry]] = defaultdict(list)
        for entry in self.entries:
            self._by_head[Name(entry.head).family].append(entry)
            self._direct[folded(entry.direct)] += [entry] * (not entry.person)
            names = entry.person.given if entry.person else entry.head.split()
            if entry.person or len(names) > 1:
                self._by_first[folded("".join(names[:1]))].append(entry)
        people = sum(bool(entry.person) for entry in self.entries)
        self.share_of_people = min(people / max(len(self.entries), 1) / _FULL_SHARE_OF_PEOPLE, 1)

    def things_named(self, text: str) -> list[RealEntry]:
        return self._direct.get(folded(text), [])

    def headed(self, text: str) -> list[RealEntry]:
        return self._by_head.get(Name(text).family, [])

    def has_surname(self, surname: str) -> bool:
        return bool(self.headed(surname))

    def called(self, word: str) -> list[RealEntry]:
        """The entries for which this may be short."""
        return self.headed(word) + self._by_first.get(word, [])

    def people_named(self, name: Name) -> list[Name]:
        return [entry.person for entry in self.headed(name.surname) if entry.person]

    def entries_for(self, name: Name, sex: Sex = Sex.UNKNOWN) -> list[RealEntry]:
        """Those for this person: with agreeing forenames, or else with nothing that disagrees."""
        rules, entries = self._words.rules, self.headed(name.surname)

        def agreement(entry: RealEntry) -> int:
            if not (real := entry.person):
                return 1
            titles = set(map(folded, real.title.split()))
            wrong = rules.female_titles if sex == Sex.MALE else rules.male_titles if sex else set()
            if titles & wrong:
                return 0
            if name.given and real.given:
                first = name._replace(forenames=name.given[0], suffix="")
                return first.may_be(real) * (3 + name.may_be(real) + (name.given == real.given))
            ranks = set(map(rules.rank_of, titles))
            return 3 if rules.rank_of(name.title) in ranks else 2

        scores = list(map(agreement, entries))
        # A bare heading beside people of that name is a town, or the family.
        least = max([*scores, 1 + any(entry.person for entry in entries)])
        return [entry for entry, score in zip(entries, scores, strict=True) if score >= least]

    def _entry(self, text: str, stretches: Ints) -> RealEntry:
        head = before_qualifier(text).strip("\"'‘’“” .")
        rest = re.split(r",|\s[(\[]", text.partition(", ")[2])[0]
        person = Name.parse(text, self._words.rules.titles)
        linked = any(word.islower() and word not in PARTICLES for word in rest.split())
        if person and (person.title or not linked) and not self._is_thing(person):
            return RealEntry(head, head, person, stretches)
        return RealEntry(head, f"{rest} {head}" if person else head, None, stretches)

    def _is_thing(self, name: Name) -> bool:
        """As "Carolina, South", "Church, Roman Catholic" and "Salem, Virginia" are."""
        rules = self._words.rules
        if name.title or not name.given or is_initials(name.given[0]):
            return False
        keys = [phrase_key(text, rules) for text in (name.given[0], name.surname)]
        first, last = shipped_lexicon(rules).dictionary.get(np.array(keys, np.uint64))
        generic = folded(name.surname) in rules.generic_names
        generic |= (
            folded(name.given[0]) in rules.generic_names | rules.place_titles | rules.articles
        )
        uses = self._words.lower == self._words.lowers.get(folded(name.given[0]), -1)
        common = np.count_nonzero(uses & ~self._words.capital) > np.count_nonzero(uses) / 2
        adjective = bool(re.search("(?:ian|ican|ish|ese|ern|pean)$", name.given[0])) and first[0]
        both_places = first[0] in PLACES and last[0] in (0, *PLACES) and len(name.given) == 1
        common_noun = last[0] and not last[3] and last[0] != PEOPLE
        return bool(generic or common or (adjective and common_noun) or (both_places and last[0]))


@dataclass(frozen=True)
class IndexedText:
    source: CorpusBook
    words: Words
    index: RealIndex

    @classmethod
    def of(cls, source: CorpusBook) -> IndexedText:
        words = read_words(source.read(), Settings(language=source.language))
        return cls(source, words, RealIndex(words))
