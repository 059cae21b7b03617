"""Passages in, tagged `Words` out."""

from collections.abc import Container
from functools import partial

import numpy as np

from bbi_filter.analysis.arrays import distinct, one_of, shifted
from bbi_filter.analysis.characters import Characters, Tokens
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.splitting import compounds, split
from bbi_filter.analysis.tagger import Line, shipped_tagger
from bbi_filter.analysis.tags import MODIFIERS, NAMES, NOUNS, Tag
from bbi_filter.analysis.threads import together
from bbi_filter.analysis.words import Words
from bbi_filter.model.manuscript import VERBATIM, Manuscript, Role

_PASSAGES_AT_ONCE = 768


def analyse(
    manuscript: Manuscript, numbers: list[int], rules: Rules, pipeline: str | None = None
) -> Words:
    """Tag the passages with these numbers, by a spaCy pipeline or else by bbi's own tagger."""
    if pipeline:
        words = tagged_by_pipeline(manuscript, numbers, rules, pipeline)
    else:
        tagger = shipped_tagger(rules.code)
        words = untagged(manuscript, numbers, rules, tagger.abbreviations)
        words.tag[:] = tagger.tag(Line.of(words))
    _correct_tags(words)
    return words


def untagged(
    manuscript: Manuscript, numbers: list[int], rules: Rules, abbreviations: Container[str]
) -> Words:
    def tokens(at: int) -> Tokens:
        characters = Characters(manuscript, numbers[at : at + _PASSAGES_AT_ONCE])
        return characters.tokens(*split(characters, abbreviations))

    starts = range(0, max(len(numbers), 1), _PASSAGES_AT_ONCE)
    parts = together(*(partial(tokens, at) for at in starts))
    return _words(manuscript, rules, Tokens(*map(np.concatenate, zip(*parts, strict=True))))


def tagged_by_pipeline(
    manuscript: Manuscript, numbers: list[int], rules: Rules, pipeline: str
) -> Words:
    from bbi_filter.analysis.pipelines import tag_passages

    owner, start, end, tag = tag_passages([manuscript.passages[n] for n in numbers], pipeline)
    characters = Characters(manuscript, numbers)
    start, end = start + characters.bases[owner], end + characters.bases[owner]
    first, last = compounds(characters, start, end)
    words = _words(manuscript, rules, characters.tokens(start[first], end[last]))
    keeps_class = (first == last) | one_of(tag[last], (*NOUNS, *MODIFIERS, Tag.NUMBER))
    words.tag[:] = np.where(keeps_class, tag[last], Tag.NOUN)
    return words


def _words(manuscript: Manuscript, rules: Rules, tokens: Tokens) -> Words:
    """Forms are numbered as they first appear."""
    passage, start, end, role, spelling = tokens
    spellings, which = distinct(spelling)
    first = np.full(len(spellings), len(which))
    np.minimum.at(first, which, np.arange(len(which)))
    first, form = distinct(first)
    tag = np.zeros(len(which), np.int8)
    words = Words(manuscript, rules, passage, start, end, tag, role, form[which], [])
    words.forms = words.texts(first, first)
    return words


def _correct_tags(words: Words) -> None:
    """Markup knows code and maths. Capitals mislead a tagger, so titles follow the prose."""
    tag = words.tag
    signs = words.where(lambda form: not any(map(str.isalnum, form)), ~words.alphabetic)
    tag[signs] = Tag.PUNCTUATION
    apostrophe = words.among({"'", "’"}) & shifted(words.tagged(*NOUNS, *MODIFIERS), 1)
    apostrophe &= shifted(words.where(lambda form: form.endswith("s"), shifted(apostrophe, 1)), -1)
    possessive = (words.among({"'s", "’s"}) | apostrophe) & shifted(words.tagged(*NOUNS), -1)
    tag[possessive] = Tag.POSSESSIVE
    title = words.having(Role.TITLE) | (words.upper & ~words.telling_case)
    ballots = (words.lower * len(Tag) + tag).compress(~title & ~words.having(VERBATIM))
    doubted = np.flatnonzero(title & words.capital)
    votes = np.bincount(ballots, minlength=len(words.lowers) * len(Tag)).reshape(-1, len(Tag))
    votes = votes[words.lower[doubted]]
    tag[title & words.capital & words.tagged(Tag.VERB) & ~words.opens_passage] = Tag.NOUN
    tag[doubted] = np.where(votes.any(axis=1), votes.argmax(axis=1), tag[doubted])
    within_name = words.capital & words.telling_case & ~words.tagged(*NOUNS, *MODIFIERS)
    within_name &= shifted(words.tagged(*NAMES), -1) & (words.length > 4)
    tag[within_name] = Tag.PROPER
    tag[words.having(Role.CODE)] = Tag.CODE
    tag[words.having(Role.MATH)] = Tag.MATH
