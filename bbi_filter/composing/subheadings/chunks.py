"""A shallow parse from the tags: noun chunks, and the verb that follows a subject."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, shifted
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.names import Names
from bbi_filter.entities.phrases import printable


@dataclass(frozen=True)
class Chunks:
    """Columns beside `Words`. Each answers for a word, and gives -1 where there is no answer."""

    names: Names

    @property
    def words(self) -> Words:
        return self.names.words

    @cached_property
    def noun(self) -> Flags:
        words = self.words
        named = self.names.prefix | self.names.continues | (self.names.length > 0)
        return (words.tagged(*NOUNS, Tag.CODE) | named) & printable(words)

    @cached_property
    def inside(self) -> Flags:
        """Whether a word can stand in a chunk. After a noun or "was", a participle is a verb."""
        words = self.words
        verbal = words.tagged(Tag.GERUND, Tag.PARTICIPLE)
        opening = shifted(words.tagged(Tag.DETERMINER, Tag.ADJECTIVE, Tag.POSSESSIVE), -1)
        opening |= shifted(words.among(words.rules.owners), -1)
        modifier = words.tagged(*MODIFIERS) & (~verbal | opening) & printable(words)
        inside: Flags = self.noun | (modifier & ~words.among(words.rules.vague))
        return inside

    @cached_property
    def _continues(self) -> Flags:
        after_plural = shifted(self.words.tagged(Tag.PLURAL), -1) & ~self.names.continues
        return self.inside & shifted(self.inside, -1) & ~self.words.opens_sentence & ~after_plural

    @cached_property
    def start(self) -> Ints:
        """The first word of the word's chunk."""
        return np.where(self.inside, _latest(~self._continues), -1)

    @cached_property
    def head(self) -> Ints:
        """The last noun of the word's chunk, if the word is not after it."""
        head = _latest(self.noun)[_earliest(~shifted(self._continues, 1))]
        return np.where(self.inside & (head >= np.arange(len(head))), head, -1)

    def phrase_from(self, at: Ints) -> tuple[Ints, Ints]:
        """The start and head of the noun phrase that opens at these words, less its determiners."""
        start = self._past_determiners[at.clip(0, len(self.words) - 1)]
        head = self.head[start]
        whole = (at > 0) & (start - at <= 2) & (start >= at) & (head >= 0)
        whole &= self.words.sentence[start] == self.words.sentence.take(at - 1, mode="clip")
        whole &= ~shifted(self.words.tagged(Tag.POSSESSIVE), 1)[head]
        return np.where(whole, start, -1), np.where(whole, head, -1)

    def before_determiner(self, at: Ints) -> Ints:
        """The word before these, or before their article."""
        before = at - 1 - self.words.among(self.words.rules.articles)[at - 1]
        return np.where(self.words.sentence[before] == self.words.sentence[at], before, -1)

    def verb_after(self, at: Ints) -> tuple[Ints, Flags]:
        """The main verb after a subject that ends here, and whether it is passive.

        There is none after "not", "would" and the like: such a sentence reports no event.
        """
        words, after = self.words, (at + 1).clip(max=len(self.words) - 1)
        verb = self._past_auxiliaries[after]
        found = words.tagged(Tag.VERB, Tag.PARTICIPLE)[verb] & (verb - at <= 4) & (verb > at)
        found &= words.sentence[verb] == words.sentence[at]
        be = np.cumsum(words.among(words.rules.passive_verbs))
        return np.where(found, verb, -1), be[verb] > be[at]

    @cached_property
    def _past_determiners(self) -> Ints:
        rules = self.words.rules
        return _earliest(~self.words.among(rules.articles | rules.owners | rules.vague))

    @cached_property
    def _past_auxiliaries(self) -> Ints:
        words, rules = self.words, self.words.rules
        skipped = words.among(rules.passive_verbs | rules.perfect_verbs) | words.tagged(Tag.ADVERB)
        return _earliest(~skipped | words.among(rules.negations))


def _latest(flags: Flags) -> Ints:
    """For each word, the last flagged word up to it."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), 0))


def _earliest(flags: Flags) -> Ints:
    """For each word, the first flagged word from it on."""
    last = len(flags) - 1
    return last - _latest(flags[::-1])[::-1]
