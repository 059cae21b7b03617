"""Passages in, tagged `Words` out."""

from collections.abc import Container

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, numbered, one_of, shifted
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.masking import masked
from bbi_filter.analysis.splitting import VERBATIM_MASK, split
from bbi_filter.analysis.tagger import TaggerInput, shipped_tagger
from bbi_filter.analysis.tags import MODIFIERS, NAMES, NOUNS, Tag
from bbi_filter.analysis.words import Tokens, Words
from bbi_filter.model.manuscript import VERBATIM, Manuscript, Role


def analyse(
    manuscript: Manuscript, numbers: list[int], rules: Rules, pipeline: str | None = None
) -> Words:
    """Tag the passages with these numbers, by a spaCy pipeline or else by bbi's own tagger."""
    if pipeline:
        words = tagged_by_pipeline(manuscript, numbers, rules, pipeline)
    else:
        tagger = shipped_tagger(rules.code)
        tokens = tokenize(manuscript, numbers, rules, tagger.abbreviations | rules.abbreviations)
        words = tokens.tagged_as(tagger.tag(TaggerInput.of(tokens)))
    for correct in (_signs, _possessives, _titles, _names, _verbatim):
        words = words.tagged_as(correct(words))
    return words


def tokenize(
    manuscript: Manuscript, numbers: list[int], rules: Rules, abbreviations: Container[str]
) -> Tokens:
    text = " ".join(masked(manuscript.passages[number], VERBATIM_MASK) for number in numbers)
    return _tokens(manuscript, numbers, rules, *split(text, abbreviations))


def tagged_by_pipeline(
    manuscript: Manuscript, numbers: list[int], rules: Rules, pipeline: str
) -> Words:
    """spaCy cuts "well-known" in three, which bbi joins again."""
    from bbi_filter.analysis.pipelines import tag_passages

    start, end, tag = tag_passages([manuscript.passages[n] for n in numbers], pipeline)
    pieces = _tokens(manuscript, numbers, rules, start, end)
    lettered, touching = pieces.where(lambda form: form[0].isalnum()), start == shifted(end, -1)
    capitals = shifted(pieces.capital, -1) & shifted(pieces.capital, 1)
    joint = pieces.among(set("-‐‑")) | (pieces.among(set("/–")) & capitals)
    joint &= touching & shifted(lettered, -1) & shifted(touching & lettered, 1)
    first, last = (np.flatnonzero(~joint & ~shifted(joint, side)) for side in (-1, 1))
    keeps_class = (first == last) | one_of(tag[last], (*NOUNS, *MODIFIERS, Tag.NUMBER))
    tokens = _tokens(manuscript, numbers, rules, start[first], end[last])
    return tokens.tagged_as(np.where(keeps_class, tag[last], Tag.NOUN))


def _tokens(
    manuscript: Manuscript, numbers: list[int], rules: Rules, start: Ints, end: Ints
) -> Tokens:
    """`start` and `end` count through the passages, joined by spaces."""
    passages = [manuscript.passages[number] for number in numbers]
    lengths = [len(passage.text) + 1 for passage in passages]
    bases = np.cumsum([0, *lengths])
    roles = np.array([passage.role for passage in passages], np.int32).repeat(lengths)
    for base, passage in zip(bases.tolist(), passages, strict=False):
        for run in passage.runs:
            if run.role:
                roles[base + run.start : base + run.end] |= int(run.role)
    text = " ".join(passage.text for passage in passages)
    forms, form = numbered([text[a:b] for a, b in zip(start.data, end.data, strict=True)])
    counts = np.diff(start.searchsorted(bases))
    base, owner = bases[:-1].repeat(counts), np.array(numbers, np.int64).repeat(counts)
    return Tokens(manuscript, rules, owner, start - base, end - base, roles[end - 1], form, forms)


def _retagged(words: Words, where: Flags, tag: Tag) -> Ints:
    return np.where(where, np.int8(tag), words.tag)


def _signs(words: Words) -> Ints:
    return _retagged(words, words.sign, Tag.PUNCTUATION)


def _possessives(words: Words) -> Ints:
    """ "Ship's" and "ships' sails", but not "let's"."""
    apostrophe = words.among({"'", "’"}) & shifted(words.tagged(*NOUNS, *MODIFIERS), 1)
    apostrophe &= shifted(words.where(lambda form: form.endswith("s"), shifted(apostrophe, 1)), -1)
    clitic, owner = words.among({"'s", "’s"}), shifted(words.tagged(*NOUNS), -1)
    tag = _retagged(words, clitic & ~words.tagged(Tag.POSSESSIVE), Tag.AUXILIARY)
    return np.where((clitic | apostrophe) & owner, np.int8(Tag.POSSESSIVE), tag)


def _titles(words: Words) -> Ints:
    """Capitals mislead a tagger, so a word in a title gets its commonest tag in the prose."""
    title = words.having(Role.TITLE) | (words.upper & ~words.telling_case)
    ballots = (words.lower * len(Tag) + words.tag).compress(~title & ~words.having(VERBATIM))
    votes = np.bincount(ballots, minlength=len(words.lowers) * len(Tag)).reshape(-1, len(Tag))
    doubted = title & words.capital
    votes = votes[words.lower[doubted]]
    tag = _retagged(words, doubted & words.tagged(Tag.VERB) & ~words.opens_passage, Tag.NOUN)
    tag[doubted] = np.where(votes.any(axis=1), votes.argmax(axis=1), tag[doubted])
    return tag


def _names(words: Words) -> Ints:
    """A capitalised word that follows a name is part of it."""
    odd = words.capital & words.telling_case & ~words.tagged(*NOUNS, *MODIFIERS)
    return _retagged(
        words, odd & shifted(words.tagged(*NAMES), -1) & (words.length > 4), Tag.PROPER
    )


def _verbatim(words: Words) -> Ints:
    code = _retagged(words, words.having(Role.CODE), Tag.CODE)
    return np.where(words.having(Role.MATH), np.int8(Tag.MATH), code)
