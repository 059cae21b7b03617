"""The whole book as columns with one row for each word or punctuation mark."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain

import numpy as np

from bbi_filter.analysis.arrays import (
    Flags,
    Ints,
    Keys,
    changes,
    distinct,
    one_of,
    run_numbers,
    shifted,
)
from bbi_filter.analysis.keys import key_and_factor, span_keys
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.tags import NAMES, Tag
from bbi_filter.model.manuscript import VERBATIM, Manuscript, Role
from bbi_filter.model.pagination import Pagination

_FEW = 3
_SENTENCE_ENDS = frozenset(".!?。")
_OPENERS = frozenset("\"'“‘„‚«»([:")


@dataclass(frozen=True, eq=False)
class Tokens:
    """Words before they are tagged. A compound is one word, and so is a stretch of code."""

    manuscript: Manuscript
    rules: Rules
    passage: Ints
    start: Ints
    end: Ints
    role: Ints
    """The `Role` bits of the word's run and passage."""
    form: Ints
    """The word's position in `forms`."""
    forms: list[str]

    def __len__(self) -> int:
        return len(self.form)

    def tagged_as(self, tag: Ints) -> Words:
        """The same words with these tags. Columns that depend on no tag are shared."""
        own = {field.name: getattr(self, field.name) for field in fields(Tokens)}
        words = Words(**own, tag=tag.astype(np.int8))
        vars(words).update({name: c for name, c in vars(self).items() if name in vars(Tokens)})
        return words

    def text(self, first: int, last: int) -> str:
        """The words from `first` to `last`, both included, as the passage has them."""
        passage = self.manuscript.passages[self.passage.item(first)]
        return passage.text[self.start.item(first) : self.end.item(last)]

    def texts(self, first: Ints, last: Ints) -> list[str]:
        passages = self.manuscript.passages
        spans = self.passage[first].tolist(), self.start[first].tolist(), self.end[last].tolist()
        return [passages[at].text[start:end] for at, start, end in zip(*spans, strict=True)]

    def having(self, role: Role) -> Flags:
        held: Flags = self.role & int(role) != 0
        return held

    def where(self, test: Callable[[str], object], within: Flags | None = None) -> Flags:
        """Ask `test` once about each distinct form. Words not `within` fail without asking."""
        if within is None:
            return np.fromiter(map(test, self.forms), bool, len(self.forms)).take(self.form)
        form = self.form.take(at := np.flatnonzero(within))
        passed, found = np.zeros(len(self.forms), bool), np.zeros(len(self), bool)
        passed[form] = True
        asked = np.flatnonzero(passed).tolist()
        passed[passed] = np.fromiter(map(test, map(self.forms.__getitem__, asked)), bool)
        found[at] = passed.take(form)
        return found

    def among(self, wanted: Collection[str]) -> Flags:
        """Whether each word is one of these, given in lower case without a final stop."""
        numbers = [self.lowers[word] for word in wanted if word in self.lowers]
        if len(numbers) <= _FEW:
            return one_of(self.lower, numbers)
        flags = np.zeros(len(self.lowers), dtype=bool)
        flags[numbers] = True
        return flags.take(self.lower)

    def keys(self, first: Ints, last: Ints) -> Keys:
        return span_keys(self.key, self._keys_and_factors[1].take(self.lower), first, last)

    def tally(self, flags: Flags) -> Ints:
        """For each of `lowers`, in how many of its uses `flags` is true."""
        return np.bincount(self.lower.compress(flags), minlength=len(self.lowers))

    def count_by_word(self, flags: Flags) -> Ints:
        """The tally for each word."""
        return self.tally(flags).take(self.lower)

    @property
    def lowers(self) -> dict[str, int]:
        return self._lowered[0]

    @property
    def lower(self) -> Ints:
        """The word's number in `lowers`."""
        return self._lowered[1]

    @cached_property
    def _lowered(self) -> tuple[dict[str, int], Ints]:
        lowers: dict[str, int] = {}
        numbers = [lowers.setdefault(f.lower().rstrip(".") or f, len(lowers)) for f in self.forms]
        return lowers, np.array(numbers, np.int64).take(self.form)

    @cached_property
    def key(self) -> Keys:
        return self._keys_and_factors[0].take(self.lower)

    @cached_property
    def vocabulary(self) -> tuple[Keys, Ints, Ints]:
        """The distinct keys, each word's position among them, and each one's number of uses."""
        keys, which = distinct(self._keys_and_factors[0])
        return keys, (which := which.take(self.lower)), np.bincount(which)

    @cached_property
    def _keys_and_factors(self) -> tuple[Keys, Keys]:
        """Of each of `lowers`."""
        pairs = chain.from_iterable(key_and_factor(word, self.rules) for word in self.lowers)
        numbers = np.fromiter(pairs, np.uint64)
        return numbers[::2], numbers[1::2]

    @cached_property
    def length(self) -> Ints:
        return self.end - self.start

    @cached_property
    def alphabetic(self) -> Flags:
        """Whether a word has nothing but letters."""
        return self.where(str.isalpha)

    @cached_property
    def sign(self) -> Flags:
        """Whether it has neither a letter nor a digit."""
        return self.where(lambda form: not any(map(str.isalnum, form)), ~self.alphabetic)

    @cached_property
    def upper(self) -> Flags:
        return self.where(str.isupper)

    @cached_property
    def section(self) -> Ints:
        return np.array([passage.section for passage in self.manuscript.passages])[self.passage]

    @cached_property
    def pagination(self) -> Pagination:
        return Pagination(self.manuscript)

    @cached_property
    def position(self) -> Ints:
        position: Ints = self.pagination.positions(self.passage, self.end)
        return position

    @cached_property
    def opens_passage(self) -> Flags:
        return changes(self.passage)

    @cached_property
    def opens_sentence(self) -> Flags:
        return self.opens_passage | shifted(self.among(_SENTENCE_ENDS), -1)

    @cached_property
    def sentence(self) -> Ints:
        return run_numbers(self.opens_sentence)

    @cached_property
    def capital(self) -> Flags:
        initials = np.array(self.forms, "U1")
        return np.strings.isupper(initials).take(self.form) & ~self.having(VERBATIM)

    @cached_property
    def shouted(self) -> Flags:
        """Whether a word stands in a stretch of capitals, as opposed to being an acronym."""
        upper, long = self.upper, (self.length > 2) | self.among(self.rules.connectives)
        beside = shifted(upper, 1) | shifted(upper, -1) | self.having(Role.TITLE)
        return upper & long & beside & ~self.having(VERBATIM)

    @cached_property
    def telling_case(self) -> Flags:
        """Whether a word's letter case is its own, not that of a title or a sentence's start."""
        after_mark = shifted(self.among(_OPENERS) | (self.opens_sentence & self.sign), -1)
        untelling = self.opens_sentence | after_mark | self.having(Role.TITLE | VERBATIM)
        return ~(untelling | self.shouted)


@dataclass(frozen=True, eq=False)
class Words(Tokens):
    tag: Ints

    def tagged(self, *tags: Tag) -> Flags:
        return one_of(self.tag, tags)

    @cached_property
    def is_word(self) -> Flags:
        return np.not_equal(self.tag, Tag.PUNCTUATION)

    @cached_property
    def proper(self) -> Flags:
        """Whether each word is a name or part of one, judged by all its uses in the book."""
        named = 2 * self.tally(self.tagged(*NAMES)) > np.bincount(self.lower)
        if self.rules.capital_nouns:
            return self.capital & (named.take(self.lower) | self.tagged(Tag.PERSON))
        upper = self.tally(self.capital & self.telling_case)
        lower = self.tally(~self.capital & ~self.having(VERBATIM))
        owner = self.tally(shifted(self.tagged(Tag.POSSESSIVE), 1)) > 0
        in_prose = self.tally(~self.having(Role.TITLE)) > 0
        usually = ((upper > lower) | ((lower == 0) & (owner | (named & in_prose)))).take(self.lower)
        usually |= (lower == 0).take(self.lower) & self.tagged(Tag.PERSON, Tag.PLACE)
        proper: Flags = self.capital & (self.telling_case | usually)
        return proper
