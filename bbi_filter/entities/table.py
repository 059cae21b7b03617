"""The people and things that a book speaks of, each with its mentions. Each is one term."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import (
    Flags,
    Floats,
    Ints,
    Keys,
    Scalar,
    changes,
    distinct,
    look_up,
    ordered,
    run_numbers,
    shifted,
)
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.lexicon import PEOPLE, PLACES, shipped_lexicon
from bbi_filter.analysis.tags import Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.names import DOUBTFUL, NOBODY, Names
from bbi_filter.model.names import Name, is_acronym

_SENSES = 3
_LONGEST_ACRONYM = 6
_FEWEST_OF_A_HABIT = 4


class EntityKind(IntEnum):
    CONCEPT = 0
    PERSON = 1
    PLACE = 2
    ORG = 3
    OTHER_NAME = 4


@dataclass(frozen=True, eq=False)
class Entities:
    """One row for each mention, sorted by term and then by place."""

    names: Names
    term: Ints
    first: Ints
    last: Ints
    """The mention's first and last word, both included. A person's is the surname or forename."""

    @classmethod
    def of_spans(cls, names: Names, first: Ints, last: Ints) -> Entities:
        """Group any spans of words by what they stand for. A span given twice counts once."""
        bearer = _bearers(names, first, last)
        first, last, bearer = (column[bearer != DOUBTFUL] for column in (first, last, bearer))
        identity = names.words.keys(first, last) + (first == last) * _senses(names.words)[last]
        # Namesakes share a key, so each adds a number of their own.
        numbers = np.arange(1, len(names.keys) + 1, dtype=np.uint64) * np.uint64(_SENSES)
        identities = names.keys + numbers * np.array(list(map(bool, names.parts)), np.uint64)
        identity[bearer >= 0] = identities[bearer[bearer >= 0]]
        # Of "mice" and "mice'", which are one term, the shorter stays.
        term = distinct(identity)[1]
        order = ordered(term, first, last - first)
        order = order[changes(term[order], first[order])]
        return cls(names, term[order], first[order], last[order])

    @property
    def words(self) -> Words:
        return self.names.words

    def __len__(self) -> int:
        """The number of terms."""
        return len(self.starts)

    @cached_property
    def starts(self) -> Ints:
        """The row of each term's first mention."""
        return np.flatnonzero(changes(self.term))

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts, append=len(self.term))

    @cached_property
    def bearer(self) -> Ints:
        """For each term that is a name, its number in `names`; else `NOBODY`."""
        return self.most(_bearers(self.names, self.first, self.last))

    @cached_property
    def is_short(self) -> Flags:
        """Whether a mention is a short form of a name, such as a bare surname."""
        return (_bearers(self.names, self.first, self.last) >= 0) & ~self.names.full[self.last]

    @cached_property
    def exemplar(self) -> Ints:
        """The row of each term's first mention in full."""
        rows = np.arange(len(self.term)) + self.is_short * len(self.term)
        exemplar: Ints = np.minimum.reduceat(rows, self.starts) % len(self.term)
        return exemplar

    @cached_property
    def keys(self) -> Keys:
        """The `phrase_key` of what each term files under. Namesakes share one."""
        keys = self.words.keys(self.first[self.exemplar], self.last[self.exemplar])
        keys[self.bearer >= 0] = self.names.keys[self.bearer[self.bearer >= 0]]
        return keys

    @cached_property
    def noun_class(self) -> Floats:
        """WordNet's class for each term; 0 if it has no such noun."""
        return shipped_lexicon(self.words.rules).dictionary.get(self.keys)[:, 0]

    @cached_property
    def after_place_word(self) -> Flags:
        """The mentions such as "at Leeds"."""
        return shifted(self.words.among(self.words.rules.place_words), -1)[self.first]

    @cached_property
    def kinds(self) -> Ints:
        """Each term's `EntityKind`."""
        words, last = self.words, self.last
        named = 2 * self.total(words.proper[last] & words.proper[self.first]) > self.counts
        tests = {
            EntityKind.PERSON: self.most(self.names.is_person[last]) & (self.bearer >= 0),
            EntityKind.PLACE: named & self._reads_as_place(),
            EntityKind.ORG: named & (2 * self.total(words.tagged(Tag.ORG)[last]) > self.counts),
            EntityKind.OTHER_NAME: named,
        }
        return np.select(list(tests.values()), list(tests), EntityKind.CONCEPT)

    def _reads_as_place(self) -> Flags:
        """The tagger takes "in Descartes" for a place, but places seldom act or own."""
        words, first, last = self.words, self.first, self.last
        located = 2 * self.total(words.tagged(Tag.PLACE)[last] | self.after_place_word)
        subject = shifted(words.tagged(Tag.VERB, Tag.AUXILIARY), 1)[last]
        subject &= ~shifted(words.tagged(Tag.PREPOSITION), -1)[first]
        acts = self.total(subject | shifted(words.tagged(Tag.POSSESSIVE), 1)[last])
        stands = self.after_place_word | shifted(words.among(words.rules.articles), -1)[first]
        # Hastings is a man too, but only a town is "at" or "near", or is always "in".
        sited = self.total(shifted(words.among(words.rules.site_words), -1)[first]) > 0
        sited |= (acts == 0) & (self.total(self.after_place_word) >= _FEWEST_OF_A_HABIT)
        likely = (acts <= self.total(stands)) & ((self.noun_class != PEOPLE) | sited)
        return np.asarray((located >= self.counts) & (likely | np.isin(self.noun_class, PLACES)))

    def name(self, term: int) -> Name | None:
        """The parts of a person's name, or of another that is inverted."""
        bearer = self.bearer.item(term)
        return self.names.parts[bearer] if bearer >= 0 else None

    def stated_heading(self, term: int) -> str:
        """The heading that the author's cast gives a term, if any."""
        bearer = self.bearer.item(term)
        return self.names.bearers[bearer].heading if bearer >= 0 else ""

    def person(self, term: int) -> Name | None:
        return self.name(term) if self.kinds.item(term) == EntityKind.PERSON else None

    @cached_property
    def position(self) -> Ints:
        """How many words precede each mention's end."""
        return self.words.position[self.last]

    @cached_property
    def line(self) -> Ints:
        """One rising number for each mention's term and first word."""
        return self.term * len(self.words) + self.first

    @cached_property
    def by_last(self) -> Ints:
        """The mentions by their last word, and then from short to long."""
        return ordered(self.last, self.last - self.first)

    @cached_property
    def by_first(self) -> Ints:
        return ordered(self.first, self.last - self.first)

    def total(self, values: NDArray[Any]) -> Floats:
        """For each term, the sum of a value over its mentions."""
        if values.dtype == bool:
            return np.bincount(self.term.compress(values), minlength=len(self)).astype(np.float64)
        return np.bincount(self.term, values, len(self)).astype(np.float64)

    def most(self, values: NDArray[Scalar]) -> NDArray[Scalar]:
        """For each term, the largest value among its mentions."""
        return np.maximum.reduceat(values, self.starts)

    def rows(self, term: int) -> range:
        return range(start := self.starts.item(term), start + self.counts.item(term))

    def mentions(self, term: int) -> Ints:
        """`rows` as an array."""
        return np.arange((rows := self.rows(term)).start, rows.stop)

    def text(self, row: int) -> str:
        """A mention as the book has it."""
        return self.words.text(self.first[row], self.last[row])

    def texts(self, rows: Ints) -> list[str]:
        return self.words.texts(self.first[rows], self.last[rows])

    def find(self, phrase: str) -> list[int]:
        """The terms of which `phrase` is a variant."""
        key = phrase_key(phrase, self.words.rules)
        return np.flatnonzero(self.keys == np.uint64(key)).tolist() + self._inverted.get(key, [])

    @cached_property
    def _inverted(self) -> dict[int, list[int]]:
        """Places such as "Kenya, Mount", by the key of their words as the text has them."""
        terms = np.flatnonzero((self.bearer >= 0) & (self.kinds != EntityKind.PERSON)).tolist()
        names = ((term, self.name(term)) for term in terms)
        return {phrase_key(name.direct, self.words.rules): [term] for term, name in names if name}

    def term_at(self, first: Ints, last: Ints) -> Ints:
        """The term whose mention is just each of these spans, or -1."""
        spans, terms = self._spans
        at = look_up(spans, (last * len(self.words) + first).astype(np.uint64))
        return np.where(at >= 0, terms[at], -1)

    @cached_property
    def _spans(self) -> tuple[Keys, Ints]:
        spans = (self.last * len(self.words) + self.first).astype(np.uint64)
        order = spans.argsort()
        return spans[order], self.term[order]

    def subset(self, rows: Ints) -> Entities:
        """Only these mentions, given in rising order, with their terms numbered afresh."""
        term = run_numbers(changes(self.term[rows]))
        return Entities(self.names, term, self.first[rows], self.last[rows])


def _bearers(names: Names, first: Ints, last: Ints) -> Ints:
    """Whom each span names, if it is just a name."""
    return np.where(names.length[last] == last - first + 1, names.bearer[last], NOBODY)


def _senses(words: Words) -> Keys:
    """1 for SALT and 2 for Turkey, in a book that also has salt and turkeys; 0 for the rest."""
    _, which, _ = words.vocabulary

    def uses(flags: Flags) -> Ints:
        return np.bincount(which.compress(flags), minlength=which.max(initial=0) + 1)[which]

    common = uses(~words.capital & words.alphabetic) > 0
    acronym = words.where(is_acronym, common & words.capital & ~words.shouted)
    acronym &= (words.length <= _LONGEST_ACRONYM) & (uses(acronym & words.telling_case) > 1)
    name = common & words.proper & ~acronym
    bare = ~shifted(words.tagged(Tag.DETERMINER, Tag.ADJECTIVE), -1)
    name &= uses(name & bare & words.tagged(Tag.PERSON, Tag.PLACE)) > np.maximum(
        0.6 * uses(name), 1
    )
    return acronym + 2 * name.astype(np.uint64)
