"""Where a mention stands in its sentence."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, Keys, distinct, shifted
from bbi_filter.analysis.keys import bag_key
from bbi_filter.analysis.tags import Tag
from bbi_filter.composing.subheadings.chunks import Chunks
from bbi_filter.composing.subheadings.offers import Verb
from bbi_filter.entities.table import Entities, EntityKind


@dataclass(frozen=True)
class SentenceReader:
    """What the patterns ask about a book's sentences."""

    entities: Entities
    verbs: Mapping[str, Verb]
    subjects: Ints
    """For each word, the mention of a chosen topic that ends there, or -1."""

    @cached_property
    def chunks(self) -> Chunks:
        return Chunks(self.entities.names)

    @cached_property
    def verbs_before(self) -> Ints:
        """How many verbs and commas precede each word: a measure of clauses."""
        words = self.entities.words
        return np.cumsum(words.tagged(Tag.VERB, Tag.AUXILIARY) | words.among({",", ";", ":"}))

    @cached_property
    def bags(self) -> Keys:
        """Each word's `bag_key`."""
        words = self.entities.words
        compound = ~words.alphabetic & words.is_word
        forms, which = distinct(words.form[compound])
        bags = words.key * ~words.among(words.rules.glue | words.rules.owners)
        bags[compound] = np.array([bag_key(words.forms[f], words.rules) for f in forms], np.uint64)[
            which
        ]
        return bags

    def spelled(self, at: Ints) -> np.ndarray:
        """These words in lower case."""
        return np.asarray(self._spellings[self.entities.words.lower[at]])

    def verb_forms(self, at: Ints) -> tuple[np.ndarray, np.ndarray]:
        """For these words as verbs, the present tense and the noun; empty where there is none."""
        forms = np.array([self.verbs.get(word, ("", "")) for word in self.spelled(at)], object)
        present, noun = forms.reshape(-1, 2).T
        return present, noun

    @cached_property
    def _spellings(self) -> np.ndarray:
        return np.array(list(self.entities.words.lowers), object)

    def mentions(self, rows: Ints) -> Mentions:
        entities, chunks, words = self.entities, self.chunks, self.entities.words
        first, last = entities.first[rows], entities.last[rows]
        kind, start = entities.kinds[entities.term[rows]], chunks.start[first]
        start = np.where(start < 0, first, start)
        person = kind == EntityKind.PERSON
        bare = (start == first) | person | (kind != EntityKind.CONCEPT)
        ends = chunks.head[last] <= last
        before = chunks.before_determiner(start)
        governed = (before >= 0) & words.tagged(Tag.PREPOSITION, Tag.VERB, Tag.GERUND)[before]
        owner = shifted(words.tagged(Tag.POSSESSIVE), 1)[last]
        return Mentions(
            rows, last, before, person, kind, bare & ends & ~owner, bare & owner, ~governed
        )


class Mentions(NamedTuple):
    row: Ints
    last: Ints
    before: Ints
    """The word before the mention's noun phrase."""
    person: Flags
    kind: Ints
    whole: Flags
    """Whether the noun phrase is the heading's, not that of a kind or a part of it."""
    owner: Flags
    free: Flags
    """Whether no verb or preposition governs it, so that it may be a subject."""
