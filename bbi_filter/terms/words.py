"""The whole book as columns with one row for each word or punctuation mark."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bbi_filter.arrays import Flags, Ints, Keys, changes, shifted
from bbi_filter.manuscript import VERBATIM, Manuscript, Role
from bbi_filter.terms.keys import key_and_factor, span_keys
from bbi_filter.terms.languages.rules import Rules
from bbi_filter.terms.tagging import tag_passages
from bbi_filter.terms.tags import MODIFIERS, NAMES, NOUNS, Tag

_SENTENCE_ENDS = frozenset(".!?。")
_OPENERS = frozenset("\"'“‘„‚«»([:")


@dataclass(eq=False)
class Words:
    """A hyphenated compound is one word, and so is a stretch of code or maths."""

    manuscript: Manuscript
    rules: Rules
    passage: Ints
    start: Ints
    end: Ints
    tag: Ints
    role: Ints
    """The `Role` bits of the word's run and passage."""
    form: Ints
    """The word's position in `forms`."""
    forms: list[str]

    def __len__(self) -> int:
        return len(self.form)

    def text(self, first: int, last: int) -> str:
        """The words from `first` to `last`, both included, as the passage has them."""
        passage = self.manuscript.passages[int(self.passage[first])]
        return passage.text[self.start[first] : self.end[last]]

    def tagged(self, *tags: Tag) -> Flags:
        wanted = np.zeros(len(Tag), dtype=bool)
        wanted[list(tags)] = True
        return wanted[self.tag]

    def having(self, role: Role) -> Flags:
        return (self.role & int(role)).astype(np.bool_)

    def where(self, test: Callable[[str], object]) -> Flags:
        """Ask `test` once about each distinct form."""
        return np.fromiter(map(test, self.forms), bool, len(self.forms))[self.form]

    def among(self, wanted: Collection[str]) -> Flags:
        """Whether each word is one of these, given in lower case without a final stop."""
        flags = np.zeros(len(self.lowers), dtype=bool)
        flags[[self.lowers[word] for word in wanted if word in self.lowers]] = True
        return flags[self.lower]

    def keys(self, first: Ints, last: Ints) -> Keys:
        return span_keys(self.key, self._key_and_factor[1], first, last)

    def count_by_word(self, flags: Flags) -> Ints:
        """For each word, in how many of its uses, in any letter case, `flags` is true."""
        return np.bincount(self.lower[flags], minlength=len(self.lowers))[self.lower]

    @cached_property
    def lowers(self) -> dict[str, int]:
        return _numbered(map(_lower, self.forms))

    @cached_property
    def lower(self) -> Ints:
        return np.array([self.lowers[_lower(form)] for form in self.forms], np.int64)[self.form]

    @property
    def key(self) -> Keys:
        return self._key_and_factor[0]

    @cached_property
    def vocabulary(self) -> tuple[Keys, Ints, Ints]:
        """The distinct keys, each word's position among them, and each one's number of uses."""
        return np.unique(self.key, return_inverse=True, return_counts=True)

    @cached_property
    def _key_and_factor(self) -> tuple[Keys, Keys]:
        pairs = [key_and_factor(word, self.rules) for word in self.lowers]
        key, factor = np.array(pairs, dtype=np.uint64).reshape(-1, 2).T
        return key[self.lower], factor[self.lower]

    @cached_property
    def section(self) -> Ints:
        return np.array([passage.section for passage in self.manuscript.passages])[self.passage]

    @cached_property
    def is_word(self) -> Flags:
        return np.not_equal(self.tag, Tag.PUNCTUATION)

    @cached_property
    def position(self) -> Ints:
        """How many words precede each, listings included: a measure of pages."""
        unread = np.cumsum([0, *(passage.unread_words for passage in self.manuscript.passages)])
        position: Ints = np.cumsum(self.is_word) + unread[self.passage]
        return position

    @cached_property
    def opens_passage(self) -> Flags:
        return changes(self.passage)

    @cached_property
    def opens_sentence(self) -> Flags:
        return self.opens_passage | shifted(self.among(_SENTENCE_ENDS), -1)

    @cached_property
    def sentence(self) -> Ints:
        return np.cumsum(self.opens_sentence) - 1

    @cached_property
    def capital(self) -> Flags:
        return self.where(lambda form: form[:1].isupper()) & ~self.having(VERBATIM)

    @cached_property
    def shouted(self) -> Flags:
        """Whether a word stands in a stretch of capitals, as opposed to being an acronym."""
        upper = self.where(str.isupper)
        long = self.where(lambda form: len(form) > 2) | self.among(self.rules.connectives)
        beside = shifted(upper, 1) | shifted(upper, -1) | self.having(Role.TITLE)
        return upper & long & beside & ~self.having(VERBATIM)

    @cached_property
    def telling_case(self) -> Flags:
        """Whether a word's letter case is its own, not that of a title or a sentence's start."""
        after_mark = shifted(self.among(_OPENERS) | (self.opens_sentence & ~self.is_word), -1)
        untelling = self.opens_sentence | after_mark | self.having(Role.TITLE | VERBATIM)
        return ~(untelling | self.shouted)

    @cached_property
    def proper(self) -> Flags:
        """Whether each word is a name or part of one, judged by all its uses in the book."""
        uses = self.count_by_word(np.ones(len(self), dtype=bool))
        named = 2 * self.count_by_word(self.tagged(*NAMES)) > uses
        if self.rules.capital_nouns:
            return self.capital & (named | self.tagged(Tag.PERSON))
        upper = self.count_by_word(self.capital & self.telling_case)
        lower = self.count_by_word(~self.capital & ~self.having(VERBATIM))
        owner = self.count_by_word(shifted(self.tagged(Tag.POSSESSIVE), 1)) > 0
        in_prose = self.count_by_word(~self.having(Role.TITLE)) > 0
        usually = (upper > lower) | ((lower == 0) & (owner | (named & in_prose)))
        usually |= (lower == 0) & self.tagged(Tag.PERSON, Tag.PLACE)
        proper: Flags = self.capital & (self.telling_case | usually)
        return proper


def analyse(manuscript: Manuscript, numbers: list[int], rules: Rules, pipeline: str) -> Words:
    """Tag the passages with these numbers."""
    passages = [manuscript.passages[number] for number in numbers]
    owner, start, end, tag = tag_passages(passages, pipeline)
    # With the passages end to end and a gap between them, one offset names any character.
    text = "\n".join(passage.text for passage in passages)
    base = np.cumsum([0, *(len(passage.text) + 1 for passage in passages)])
    roles = np.zeros(len(text) + 1, dtype=np.int32)
    for offset, passage in zip(base.tolist(), passages, strict=False):
        roles[offset : offset + len(passage.text)] = passage.role
        for run in passage.runs:
            if run.role:
                roles[offset + run.start : offset + run.end] |= int(run.role)
    start, end = start + base[owner], end + base[owner]
    first, last = _compounds(text, start, end, tag)
    tag = _compound_tags(tag, first, last)
    owner, start, end = owner[first], start[first], end[last]
    forms: dict[str, int] = {}
    spans = zip(memoryview(start), memoryview(end), strict=True)
    form = np.fromiter((forms.setdefault(text[a:b], len(forms)) for a, b in spans), np.int64)
    words = Words(
        manuscript,
        rules,
        passage=np.array(numbers, dtype=np.int64)[owner],
        start=start - base[owner],
        end=end - base[owner],
        tag=tag,
        role=roles[end - 1].astype(np.int64),
        form=form,
        forms=list(forms),
    )
    _correct_tags(words)
    return words


def _lower(form: str) -> str:
    return form.lower().rstrip(".") or form


def _numbered(items: Iterable[str]) -> dict[str, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _compounds(text: str, start: Ints, end: Ints, tag: Ints) -> tuple[Ints, Ints]:
    """The first and last token of each word, with `well`, `-`, `known` as one."""
    joins = np.zeros(len(start), dtype=bool)
    touches = shifted(end, -1) == start
    for at in np.flatnonzero((end - start == 1) & touches & shifted(touches, 1)).tolist():
        if at and text[start[at]] in "-‐‑–/" and Tag.PUNCTUATION not in (tag[at - 1], tag[at + 1]):
            sides = text[start[at - 1]] + text[start[at + 1]]
            joins[at] = text[start[at]] in "-‐‑" or (sides.isalpha() and sides.isupper())
    first = np.flatnonzero(~(joins | shifted(joins, -1)))
    return first, np.append(first[1:], len(start))[: len(first)] - 1


def _compound_tags(tag: Ints, first: Ints, last: Ints) -> Ints:
    keeps_class = (first == last) | np.isin(tag[last], (*NOUNS, *MODIFIERS, Tag.NUMBER))
    return np.where(keeps_class, tag[last], Tag.NOUN)


def _correct_tags(words: Words) -> None:
    """Markup knows code and maths. Capitals mislead a tagger, so titles follow the prose."""
    tag = words.tag
    tag[words.where(lambda form: not any(map(str.isalnum, form)))] = Tag.PUNCTUATION
    after_s = shifted(words.where(lambda form: form.endswith("s")), -1)
    apostrophe = words.among({"'", "’"}) & after_s & shifted(words.tagged(*NOUNS, *MODIFIERS), 1)
    possessive = (words.among({"'s", "’s"}) | apostrophe) & shifted(words.tagged(*NOUNS), -1)
    tag[possessive] = Tag.POSSESSIVE
    title = words.having(Role.TITLE) | (words.where(str.isupper) & ~words.telling_case)
    votes = np.zeros((len(words.lowers), len(Tag)), dtype=np.int32)
    prose = ~title & ~words.having(VERBATIM)
    np.add.at(votes, (words.lower[prose], tag[prose]), 1)
    outvoted = title & words.capital & (votes.sum(axis=1) > 0)[words.lower]
    tag[title & words.capital & words.tagged(Tag.VERB) & ~words.opens_passage] = Tag.NOUN
    tag[outvoted] = votes.argmax(axis=1)[words.lower[outvoted]]
    within_name = words.capital & words.telling_case & ~words.tagged(*NOUNS, *MODIFIERS)
    within_name &= shifted(words.tagged(*NAMES), -1) & words.where(lambda form: len(form) > 4)
    tag[within_name] = Tag.PROPER
    tag[words.having(Role.CODE)] = Tag.CODE
    tag[words.having(Role.MATH)] = Tag.MATH
